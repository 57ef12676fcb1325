"""Download the base models, cut them to a Spanish vocabulary, and gather the texts."""

import argparse
import json
import random
from pathlib import Path

import corpus
import network
import simplemma
import torch
import wordfreq
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from vocabulary import Mix, cut_vocabulary

TEACHER = "FacebookAI/xlm-roberta-large"
STUDENT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
STUDENT_DEPTH = 9
LAYER_PARTS = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}
LEXICON_LEVELS = {3: "P+", 2: "P", 1: "P", 0: "NONE", -1: "N", -2: "N", -3: "N+"}


def mix_rows(table: torch.Tensor, mixes: list[Mix]) -> torch.Tensor:
    rows = []
    for mix in mixes:
        weights = torch.tensor(list(mix.values()))
        rows.append(weights / weights.sum() @ table[list(mix)])
    return torch.stack(rows)


def convert(name: str, mixes: list[Mix], depth: int) -> network.Network:
    """A base model as our network, with only its first layers."""
    stored = load_file(hf_hub_download(name, "model.safetensors"))
    base = {key.removeprefix("roberta."): value for key, value in stored.items()}
    pieces = mix_rows(base["embeddings.word_embeddings.weight"], mixes)
    positions = base["embeddings.position_embeddings.weight"]
    # RoBERTa's positions start at 2, in a table that is 2 longer than BERT's 512.
    positions = positions[len(positions) - 512 :][: network.WINDOW]
    weights = {
        "pieces.weight": pieces,
        "positions.weight": positions + base["embeddings.token_type_embeddings.weight"][0],
    }
    parts = {"norm": ["embeddings.LayerNorm"]}
    for layer in range(depth):
        ours, theirs = f"layers.{layer}", f"encoder.layer.{layer}"
        parts |= {f"{ours}.{part}": [f"{theirs}.{key}"] for part, key in LAYER_PARTS.items()}
        parts[f"{ours}.qkv"] = [f"{theirs}.attention.self.{x}" for x in ("query", "key", "value")]
    if "lm_head.bias" in base:
        parts |= {"guess": ["lm_head.dense"], "guess_norm": ["lm_head.layer_norm"]}
        weights["guess_bias"] = mix_rows(base["lm_head.bias"], mixes)
    for part, keys in parts.items():
        for kind in "weight", "bias":
            weights[f"{part}.{kind}"] = torch.cat([base[f"{key}.{kind}"] for key in keys])
    result = network.Network(*pieces.shape, depth)
    result.load_state_dict(weights, strict=False)
    return result


def single_words() -> list[corpus.Example]:
    """The lexicon, and frequent words: some as NONE, or any word alone would seem polar."""
    scores = dict(corpus.lexicon())
    examples = [
        corpus.Example(
            f"lexicon-{entry}", entry, LEXICON_LEVELS[score], "polar" if abs(score) > 1 else "word"
        )
        for entry, score in scores.items()
    ]
    stems = {entry[:5] for entry in scores if " " not in entry}
    chance = random.Random(0)
    for word in wordfreq.top_n_list("es", 40_000):
        if word.isalpha() and word not in scores:
            plain = word[:5] not in stems and simplemma.lemmatize(word, "es") not in scores
            label = "NONE" if plain and chance.random() < 0.2 else None
            examples.append(corpus.Example(f"word-{word}", word, label, "word"))
    return examples


def write_examples(examples: list[corpus.Example], path: Path) -> None:
    lines = (json.dumps(example._asdict(), ensure_ascii=False) + "\n" for example in examples)
    path.write_text("".join(lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with unlabelled/ and corpora/")
    parser.add_argument("work", type=Path, help="the folder to fill")
    parser.add_argument("--texts-only", action="store_true", help="keep the base models as cut")
    arguments = parser.parse_args()
    work = arguments.work
    work.mkdir(parents=True, exist_ok=True)

    examples = corpus.tweets(arguments.data) + corpus.written() + single_words()
    write_examples(examples, work / "texts.jsonl")
    for name in "tass2020_train", "tass2020_dev":
        write_examples(corpus.benchmark(arguments.data, name), work / f"{name}.jsonl")
    if arguments.texts_only:
        return

    torch.manual_seed(0)
    base = Tokenizer.from_file(hf_hub_download(TEACHER, "tokenizer.json"))
    tokenizer, mixes = cut_vocabulary(base, [example.text for example in examples])
    tokenizer.save(str(work / "tokenizer.json"), pretty=False)
    network.save(convert(TEACHER, mixes, 24), work / "teacher_base.safetensors")
    network.save(convert(STUDENT, mixes, STUDENT_DEPTH), work / "student_base.safetensors")


if __name__ == "__main__":
    main()
