"""The model file: a zip archive of `model.json` and NumPy arrays. Nothing in it is run."""

import dataclasses
import functools
import json
import zipfile
from collections.abc import Callable
from typing import IO, Any

import numpy as np
from numpy import ndarray

from polaridad.errors import PolaridadError
from polaridad.models.encoder import EncoderScorer
from polaridad.models.heads import head_from_dict
from polaridad.models.linear import LinearScorer
from polaridad.models.migration import from_version_1
from polaridad.models.pipeline import Pipeline
from polaridad.models.scorers import Scorer
from polaridad.recipes import Recipe
from polaridad.runtime.arrays import inside
from polaridad.text.cleaning import get_cleaner
from polaridad.text.language import Language
from polaridad.text.non_answers import NonAnswers

FORMAT = "polaridad model"
VERSION = 2
_DESCRIPTION = "model.json"
_LARGEST_UNPACKED = 4 * 2**30
# Real models pack about two to one; the allowance is for small ones.
_HIGHEST_RATIO, _ALLOWANCE = 100, 2**26


def _take_apart(model: Pipeline) -> tuple[dict[str, Any], dict[str, ndarray]]:
    tables = model.language.to_arrays() if model.language else {}
    arrays = {f"language/{name}": table for name, table in tables.items()} | {"bias": model.bias}
    scorers = []
    for number, scorer in enumerate(model.scorers):
        settings, own = scorer.to_parts()
        scorers.append({"kind": scorer.kind} | settings)
        arrays |= {f"scorers/{number}/{name}": own[name] for name in sorted(own)}
    description = {
        "format": FORMAT,
        "version": VERSION,
        "recipe": model.recipe.to_dict(),
        "repairs": model.cleaner.names,
        "scorers": scorers,
        "heads": {n: {"kind": h.kind} | dataclasses.asdict(h) for n, h in model.heads.items()},
        "non_answers": model.non_answers.phrases,
    }
    return description, arrays


def write_model(model: Pipeline, file: IO[bytes], effort: int = 1) -> None:
    """The same model always gives the same bytes. `effort` is zlib's level."""
    description, arrays = _take_apart(model)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=effort) as archive:
        with archive.open(_DESCRIPTION, "w") as member:
            member.write(json.dumps(description, indent=1).encode())
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, np.ascontiguousarray(array), allow_pickle=False)


def _assemble(description: dict[str, Any], arrays: dict[str, ndarray]) -> Pipeline:
    if description["version"] == 1:
        from_version_1(description, arrays)
    language = functools.cache(lambda: Language.from_arrays(inside("language/", arrays)))
    readers: dict[str, Callable[[dict[str, Any], dict[str, ndarray]], Scorer]] = {
        LinearScorer.kind: lambda told, own: LinearScorer.from_parts(told, own, language()),
        EncoderScorer.kind: EncoderScorer.from_parts,
    }
    scorers = tuple(
        readers[settings["kind"]](settings, inside(f"scorers/{number}/", arrays))
        for number, settings in enumerate(description["scorers"])
    )
    return Pipeline(
        Recipe.from_dict(description["recipe"]),
        get_cleaner(tuple(description["repairs"])),
        scorers,
        {name: head_from_dict(head) for name, head in description["heads"].items()},
        arrays["bias"],
        NonAnswers(tuple(description["non_answers"])),
    )


def _unpack(archive: zipfile.ZipFile, name: str) -> tuple[dict[str, Any], dict[str, ndarray]]:
    members = archive.infolist()
    packed, unpacked = (sum(getattr(m, f) for m in members) for f in ("compress_size", "file_size"))
    if unpacked > min(_LARGEST_UNPACKED, _HIGHEST_RATIO * packed + _ALLOWANCE):
        raise ValueError(f"it would unpack to {unpacked:,} bytes")
    description = json.loads(archive.read(_DESCRIPTION))
    if description["format"] != FORMAT:
        raise ValueError("it is of another format")
    if description["version"] > VERSION:
        raise PolaridadError(f"{name} was saved by a newer polaridad: upgrade to open it")
    arrays = {}
    for member in members:
        if member.filename.endswith(".npy"):
            with archive.open(member) as file:
                arrays[member.filename[:-4]] = np.lib.format.read_array(file, allow_pickle=False)
    return description, arrays


def read_model(file: IO[bytes], name: str) -> Pipeline:
    try:
        with zipfile.ZipFile(file) as archive:
            return _assemble(*_unpack(archive, name))
    except (PolaridadError, ImportError):
        raise
    except Exception as error:  # zipfile, zlib, json and NumPy each fail in ways of their own
        cause = " ".join(str(error).split())[:120]
        raise PolaridadError(
            f"{name} is not a polaridad model, or is cut off or damaged ({cause}): "
            "copy it again or train it again"
        ) from error
