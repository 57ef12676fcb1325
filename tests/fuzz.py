"""Seeded abuse of the kernels and the model loader, meant to run with bounds checking on.

NUMBA_BOUNDSCHECK=1 python tests/fuzz.py [ROUNDS] [SEED]
"""

import io
import random
import sys
import zipfile

import numpy as np

import polaridad
from polaridad.errors import MAX_TEXT_LENGTH
from polaridad.models.storage import read_model, write_model

PIECES = [
    *"a j h ja rr ll ñ É 1 8 _ - . , : ; / ( ) ? ¿ ! @ #".split(),
    *"& &# &#x &amp; &gt rt RT www. http :// .com".split(),
    *"* _ ' \" <b> </ > \\x c3 Ã © 4 $ F".split(),
    *"no ni sí pero aunque muy gracias nada mal tqm x ísimo selo 😀 👍 🇲 ❤ :) xD <3".split(),
    *"   \n\0\u200d\ufe0f\u0301\ud800\U0001f3fd\U000e0067\U0010ffff",
]
FLOODS = [
    "a",
    "ja",
    "#",
    "#a",
    "#aB",
    "😀",
    "😀\u200d",
    "a.",
    "no ",
    "? ",
    "&",
    "&amp;",
    "tqm ",
    "pero ",
    ":",
    "*",
    "*a ",
    " \n",
    "<a ",
    "a ",
    "a4",
    "Ã©",
]


def random_texts(chance):
    return [
        "".join(chance.choices(PIECES, k=chance.choice([0, 1, 2, 3, 5, 30]))) for _ in range(400)
    ]


def check(model, texts):
    assert set(model.predict(texts)) <= set(model.labels)
    np.testing.assert_allclose(model.predict_proba(texts).sum(axis=1), 1)


def damaged(saved, chance):
    """A well-formed archive in which some bytes of one member were changed."""
    result = io.BytesIO()
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(result, "w") as new:
        victim = chance.choice(old.namelist())
        for name in old.namelist():
            data = bytearray(old.read(name))
            for _ in range(chance.choice([1, 5, 200]) * (name == victim)):
                data[chance.randrange(len(data))] = chance.choice(b"\0\t\n a9\x01\xff")
            new.writestr(name, data)
    return result


def main(rounds=12, seed=0):
    chance = random.Random(seed)
    texts = random_texts(chance)
    models = [
        polaridad.load("fast"),
        polaridad.train(texts, chance.choices("PN", k=len(texts)), "paper"),
    ]
    for model in models:
        for _ in range(rounds):
            texts = random_texts(chance)
            check(model, texts)
            for text in texts[:100]:  # alone, each one ends where the arrays do
                explanation = model.explain(text)
                assert abs(explanation.total - explanation.score) < 1e-3, text
        check(model, [flood * (2**20 // len(flood)) for flood in FLOODS])
        check(model, ["http://" + "a" * (MAX_TEXT_LENGTH - 7)])
        write_model(model.pipeline, saved := io.BytesIO())
        for _ in range(rounds):
            try:
                opened = polaridad.Model(read_model(damaged(saved, chance), "damaged"))
            except polaridad.PolaridadError as error:
                # A kernel that went out of bounds must not pass for a tidy refusal.
                assert "index is out of bounds" not in str(error)
            else:
                assert len(opened.predict(texts)) == len(texts)
    print("sound")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
