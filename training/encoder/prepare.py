"""Cut the base model to a Spanish vocabulary: `python -m training.encoder.prepare DATA WORK`."""

import argparse
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer

from training import corpus
from training.augment import lexicon_entries
from training.encoder import network
from training.encoder.vocabulary import Mix, cut_vocabulary

BASE, DEPTH = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 12
LAYER_PARTS = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}


def mix_rows(table: torch.Tensor, mixes: list[Mix]) -> torch.Tensor:
    rows = []
    for mix in mixes:
        weights = torch.tensor(list(mix.values()))
        rows.append(weights / weights.sum() @ table[list(mix)])
    return torch.stack(rows)


def convert(mixes: list[Mix]) -> network.Network:
    """The base model as our network, whose heads are still untrained."""
    base = load_file(hf_hub_download(BASE, "model.safetensors"))
    pieces = mix_rows(base["embeddings.word_embeddings.weight"], mixes)
    positions = base["embeddings.position_embeddings.weight"][: network.WINDOW]
    weights = {
        "pieces.weight": pieces,
        "positions.weight": positions + base["embeddings.token_type_embeddings.weight"][0],
    }
    parts = {"norm": ["embeddings.LayerNorm"]}
    for layer in range(DEPTH):
        ours, theirs = f"layers.{layer}", f"encoder.layer.{layer}"
        parts |= {f"{ours}.{part}": [f"{theirs}.{key}"] for part, key in LAYER_PARTS.items()}
        parts[f"{ours}.qkv"] = [f"{theirs}.attention.self.{x}" for x in ("query", "key", "value")]
    for part, keys in parts.items():
        for kind in "weight", "bias":
            weights[f"{part}.{kind}"] = torch.cat([base[f"{key}.{kind}"] for key in keys])
    count, width = pieces.shape
    result = network.Network(count, width, [(width, 4 * width)] * DEPTH)
    result.load_state_dict(weights, strict=False)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with unlabelled/ and corpora/")
    parser.add_argument("work", type=Path, help="the folder to fill")
    data, work = vars(parser.parse_args()).values()
    work.mkdir(parents=True, exist_ok=True)
    examples = corpus.tweets(data) + corpus.customers(data) + corpus.written() + lexicon_entries()
    torch.manual_seed(0)
    base = Tokenizer.from_file(hf_hub_download(BASE, "tokenizer.json"))
    base.no_padding()
    base.no_truncation()
    tokenizer, mixes = cut_vocabulary(base, [example.text for example in examples])
    tokenizer.save(str(work / "tokenizer.json"), pretty=False)
    network.save(convert(mixes), work / "latest.safetensors")


if __name__ == "__main__":
    main()
