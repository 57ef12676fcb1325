import io
import json
import pickle
import zipfile

import numpy as np
import pytest

import polaridad
from polaridad import PolaridadError
from polaridad.models.storage import VERSION
from polaridad.text.language import DATA


@pytest.fixture(scope="module")
def saved(paper, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "paper.model"
    paper.save(path)
    return path


def rewritten(source, target, name, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for member in old.namelist():
            data = old.read(member)
            if member == name and name.endswith(".npy"):
                np.save(buffer := io.BytesIO(), change(np.load(io.BytesIO(data))))
                data = buffer.getvalue()
            elif member == name:
                data = json.dumps(change(json.loads(data)))
            new.writestr(member, data)
    return target


def with_constant(description, **changed):
    (scorer,) = description["scorers"]
    return description | {"scorers": [scorer | {"constants": scorer["constants"] | changed}]}


def test_answers_follow_the_files_constants(fast, tmp_path):
    fast.save(tmp_path / "m")
    changed = rewritten(
        tmp_path / "m", tmp_path / "n", "model.json", lambda d: with_constant(d, negation_reach=1)
    )
    text = "no me trataron en ese sitio mal"
    assert polaridad.load(changed).assess(text).score < fast.assess(text).score


def test_the_bundled_models_are_small():
    assert (DATA / "fast.model").stat().st_size <= 10_000_000
    assert (DATA / "accurate.model").stat().st_size <= 45_000_000


def test_cut_off_and_foreign_files_are_refused(saved, tmp_path):
    whole = saved.read_bytes()
    flipped = whole[:500_000] + bytes([whole[500_000] ^ 1]) + whole[500_001:]
    for data in (b"", b"hola", pickle.dumps({}), whole[: len(whole) // 2], whole[:-5], flipped):
        (tmp_path / "bad.model").write_bytes(data)
        with pytest.raises(PolaridadError, match="not a polaridad model, or is cut off"):
            polaridad.load(tmp_path / "bad.model")


def test_a_newer_file_asks_for_an_upgrade(saved, tmp_path):
    newer = rewritten(saved, tmp_path / "m", "model.json", lambda d: d | {"version": VERSION + 1})
    with pytest.raises(PolaridadError, match="newer polaridad"):
        polaridad.load(newer)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("language/lemmas.npy", lambda lemmas: lemmas + 1_000_000),
        ("language/lemmas.npy", lambda lemmas: -lemmas),
        ("language/characters.npy", lambda table: table[:100]),
        ("language/characters.npy", np.zeros_like),
        ("language/tagger.npy", lambda weights: weights[:, :2]),
        ("language/words.npy", lambda words: np.where(words == ord("a"), 0, words).astype("u1")),
        ("scorers/0/0/weights.npy", lambda weights: weights[:-1]),
        ("scorers/0/0/weights.npy", lambda weights: weights * np.nan),
        ("scorers/0/1/idf.npy", lambda idf: idf[:5]),
        ("bias.npy", lambda bias: bias.astype(object)),
        (
            "model.json",
            lambda d: d | {"heads": {"polarity": d["heads"]["polarity"] | {"groups": [[9]]}}},
        ),
        (
            "model.json",
            lambda d: d | {"heads": d["heads"] | {"x": {"kind": "flags.v1", "labels": ["a"]}}},
        ),
        ("model.json", lambda d: d | {"scorers": [d["scorers"][0] | {"kind": "linear.v9"}]}),
        ("model.json", lambda d: with_constant(d, emphasis=[1.0])),
        ("model.json", lambda d: with_constant(d, terms_of_a_long_text=0)),
        ("model.json", lambda d: d | {"repairs": ["unheard of"]}),
        ("model.json", lambda d: d | {"scorers": []}),
    ],
)
def test_arrays_are_checked_before_use(name, change, saved, tmp_path):
    with pytest.raises(PolaridadError, match="damaged"):
        polaridad.load(rewritten(saved, tmp_path / "m", name, change))


def test_a_failed_save_leaves_the_earlier_file(paper, tmp_path, monkeypatch):
    def full_disk(*_, **__):
        raise OSError("no space left")

    (tmp_path / "m").write_text("earlier")
    monkeypatch.setattr(np, "save", full_disk)
    with pytest.raises(OSError, match="no space"):
        paper.save(tmp_path / "m")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
