"""Score an exported student on the development set, and time it against XLM-R base."""

import argparse
import time
import zlib
from collections.abc import Callable
from pathlib import Path

import corpus
import numpy as np
import torch
import transformers
from sklearn.metrics import f1_score

from polaridad.labels import LEVELS, coarsen
from polaridad.models.encoder import Encoder

PEER = "FacebookAI/xlm-roberta-base"
PEER_BATCH = 32


def score(encoder: Encoder, examples: list[corpus.Example]) -> float:
    groups = encoder.logits([example.text for example in examples])[:, :3].argmax(1)
    truth = [LEVELS[3].index(coarsen(example.label, 3)) for example in examples]
    return f1_score(truth, groups, average="macro")


def seconds(run: Callable[[list[str]], object], texts: list[str]) -> float:
    began = time.process_time()
    run(texts)
    return time.process_time() - began


def compare_speed(encoder: Encoder, texts: list[str]) -> None:
    """One thread each, in turns. The peer gets batches of like length, which suit it best."""
    torch.set_num_threads(1)
    tokenizer = transformers.AutoTokenizer.from_pretrained(PEER)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(PEER).float().eval()

    @torch.inference_mode()
    def peer(batch: list[str]) -> None:
        model(**tokenizer(batch, padding=True, return_tensors="pt"))

    texts = sorted(texts, key=lambda text: len(tokenizer.tokenize(text)))
    batches = [texts[at : at + PEER_BATCH] for at in range(0, len(texts), PEER_BATCH)]
    peer(batches[0])
    ours, theirs = np.sum([(seconds(encoder.logits, b), seconds(peer, b)) for b in batches], 0)
    print(f"tweets a second: {len(texts) / ours:.0f}; XLM-R base: {len(texts) / theirs:.1f}")
    print(f"ratio: {theirs / ours:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with unlabelled/ and corpora/")
    parser.add_argument("student", type=Path, help="the folder that export.py made")
    arguments = parser.parse_args()
    graph = (arguments.student / "encoder.onnx").read_bytes()
    tokenizer = (arguments.student / "tokenizer.json").read_text(encoding="utf-8")
    encoder = Encoder(graph, tokenizer)
    print(f"compressed: {len(zlib.compress(graph + tokenizer.encode())) / 1e6:.1f} MB")

    dev = corpus.benchmark(arguments.data, "tass2020_dev")
    held_out = [e for e in corpus.labelled(arguments.data) if corpus.is_held_out(e)]
    for name, examples in ("tass2020_dev", dev), ("held out", held_out):
        print(f"{name}: three-level macro-F1 {score(encoder, examples):.3f}")
    compare_speed(encoder, [example.text for example in dev[::5]])


if __name__ == "__main__":
    main()
