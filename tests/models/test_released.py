"""Models that a release saved keep their answers. Never write these files again.

`vN_NAME.npy` has the probabilities that the release of format N gave to `texts.json`, which are
model-written. The encoder of `with_encoder` is tiny and random, but has the real operators.
"""

import json
from pathlib import Path

import numpy as np
import pytest

import polaridad
from polaridad.models.storage import VERSION

RELEASED = Path(__file__).with_name("released")
TEXTS = json.loads((RELEASED / "texts.json").read_text("utf-8"))
MODELS = sorted(RELEASED.glob("*.model"))


def answers(model, texts):
    if "emotions" not in model.heads:
        return model.predict_proba(texts)
    results = model.assess(texts, add="emotions")
    return np.hstack([results.probabilities, results.emotions])


def test_every_format_has_a_model():
    assert {path.name[:2] for path in MODELS} == {f"v{n}" for n in range(1, VERSION + 1)}


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_answers_stay_when_opened_and_when_saved_again(path, tmp_path):
    model = polaridad.load(path)
    found = answers(model, TEXTS)
    gaps = np.abs(found - np.load(path.with_suffix(".npy"))).max(axis=1)
    # Processors and releases of ONNX Runtime round int8 products a little differently.
    assert gaps.max() < (0.05 if "encoder" in path.stem else 0.001)
    assert np.median(gaps[[len(text) > 300 for text in TEXTS]]) < 0.001
    model.save(tmp_path / "again.model")
    np.testing.assert_array_equal(
        answers(polaridad.load(tmp_path / "again.model"), TEXTS[::10]), found[::10]
    )
