"""The model file: a zip archive of `model.json` and NumPy arrays. Nothing in it is run."""

import dataclasses
import json
import zipfile
from typing import IO, Any

import numpy as np
from numpy import ndarray

from polaridad.errors import PolaridadError
from polaridad.features.columns import Columns
from polaridad.models.encoder import Encoder
from polaridad.models.heads import Head
from polaridad.models.parameters import Parameters
from polaridad.models.scorers import ENCODER_OUTPUTS, BlockWeights, EncoderScorer, TermScorer
from polaridad.recipes import Block, Recipe, Steps
from polaridad.runtime.arrays import require_array, text_array
from polaridad.text.language import Language
from polaridad.text.normalizer import Normalizer

FORMAT = "polaridad model"
VERSION = 1
_DESCRIPTION = "model.json"
_LARGEST_UNPACKED = 4 * 2**30
# Real models pack about two to one; the allowance is for small ones.
_HIGHEST_RATIO, _ALLOWANCE = 100, 2**26


def _named_arrays(model: Parameters) -> dict[str, ndarray]:
    arrays = {f"language/{name}": array for name, array in model.language.to_arrays().items()}
    arrays["bias"] = model.bias
    for s, scorer in enumerate(model.scorers):
        for b, block in enumerate(scorer.blocks):
            parts = {"keys": block.columns.keys, "idf": block.columns.idf, "weights": block.weights}
            if block.topics is not None:
                parts["topics"] = block.topics
            arrays |= {f"scorers/{s}/{b}/{name}": array for name, array in parts.items()}
    if model.encoder:
        arrays["encoder/graph"] = np.frombuffer(model.encoder.encoder.graph, np.uint8)
        arrays["encoder/tokenizer"] = text_array(model.encoder.encoder.tokenizer)
        arrays["encoder/weights"] = model.encoder.weights
    return arrays


def write_model(model: Parameters, file: IO[bytes], effort: int = 1) -> None:
    """The same model always gives the same bytes. `effort` is zlib's level."""
    description = {
        "format": FORMAT,
        "version": VERSION,
        "recipe": model.recipe.to_dict(),
        "head": dataclasses.asdict(model.head),
        "scorers": [
            {
                "steps": vars(scorer.normalizer.steps),
                "blocks": [vars(block.columns.block) for block in scorer.blocks],
            }
            for scorer in model.scorers
        ],
    }
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=effort) as archive:
        with archive.open(_DESCRIPTION, "w") as member:
            member.write(json.dumps(description, indent=1).encode())
        for name, array in _named_arrays(model).items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, np.ascontiguousarray(array), allow_pickle=False)


def _read_block(settings: dict[str, Any], arrays: dict[str, ndarray], width: int) -> BlockWeights:
    columns = Columns(Block(**settings), arrays["keys"], arrays["idf"])
    topics = arrays.get("topics")
    if topics is not None:
        require_array(topics, np.float32, (max(len(topics), 1), columns.keys.size))
    require_array(
        arrays["weights"], np.float32, (len(columns.keys if topics is None else topics), width)
    )
    return BlockWeights(columns, arrays["weights"], topics)


def _assemble(description: dict[str, Any], arrays: dict[str, ndarray]) -> Parameters:
    def folder(prefix: str) -> dict[str, ndarray]:
        return {n.removeprefix(prefix): a for n, a in arrays.items() if n.startswith(prefix)}

    told = description["head"]
    groups = tuple(map(tuple, told["groups"]))
    head = Head(tuple(told["labels"]), groups, told["voting"], told["sharpness"])
    require_array(arrays["bias"], np.float32, (head.width,))
    language = Language.from_arrays(folder("language/"))
    scorers = tuple(
        TermScorer(
            Normalizer(language, Steps(**scorer["steps"])),
            tuple(
                _read_block(block, folder(f"scorers/{s}/{b}/"), head.width)
                for b, block in enumerate(scorer["blocks"])
            ),
        )
        for s, scorer in enumerate(description["scorers"])
    )
    if not scorers:
        raise ValueError("it has no scorer")
    encoder = None
    if parts := folder("encoder/"):
        require_array(parts["weights"], np.float32, (ENCODER_OUTPUTS, head.width))
        network = Encoder(parts["graph"].tobytes(), parts["tokenizer"].tobytes().decode())
        encoder = EncoderScorer(network, parts["weights"])
    return Parameters(
        Recipe.from_dict(description["recipe"]), head, arrays["bias"], scorers, encoder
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


def read_model(file: IO[bytes], name: str) -> Parameters:
    try:
        with zipfile.ZipFile(file) as archive:
            return _assemble(*_unpack(archive, name))
    except PolaridadError:
        raise
    except Exception as error:  # zipfile, zlib, json and NumPy each fail in ways of their own
        cause = " ".join(str(error).split())[:120]
        raise PolaridadError(
            f"{name} is not a polaridad model, or is cut off or damaged ({cause}): "
            "copy it again or train it again"
        ) from error
