"""The other tools, each trained on the same texts, as a function from texts to labels."""

import re
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Predictor = Callable[[list[str]], Any]
_NOISE = re.compile(r"https?://\S+|@\w+")
_PUNCTUATION = re.compile(r"([^\w\s])")


def clean_for_fasttext(texts: Sequence[str]) -> list[str]:
    """fastText has no normaliser. Benchmarks leave this work out of its time."""
    return [" ".join(_PUNCTUATION.sub(r" \1 ", _NOISE.sub("", t.lower())).split()) for t in texts]


def train_fasttext(texts: Sequence[str], labels: Sequence[str], subwords: bool = True) -> Predictor:
    """The predictor takes cleaned texts and gives fastText's own labels, such as `__label__P`."""
    import fasttext

    rows = zip(labels, clean_for_fasttext(texts), strict=True)
    settings = {"minn": 3, "maxn": 5, "wordNgrams": 2} if subwords else {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        path.write_text("".join(f"__label__{label} {text}\n" for label, text in rows), "utf-8")
        model = fasttext.train_supervised(
            str(path), dim=32, epoch=25, lr=0.5, thread=12, verbose=0, **settings
        )
    return lambda cleaned: model.predict(cleaned)[0]


def train_scikit_learn(texts: Sequence[str], labels: Sequence[str]) -> Predictor:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    grams = TfidfVectorizer(analyzer="char", ngram_range=(4, 5))
    return make_pipeline(grams, LinearSVC(class_weight="balanced")).fit(texts, labels).predict


def train_b4msa(texts: Sequence[str], labels: Sequence[str]) -> Predictor:
    from b4msa.textmodel import TextModel
    from sklearn.svm import LinearSVC

    model = TextModel(lang="es").fit(list(texts))
    svm = LinearSVC(class_weight="balanced").fit(model.transform(list(texts)), labels)
    return lambda batch: svm.predict(model.transform(batch))


def base_encoder(threads: int) -> Predictor:
    """XLM-R base in PyTorch float32, with batches of like length; untrained, so for speed only."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    name = "FacebookAI/xlm-roberta-base"
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(name, num_labels=3).eval()

    @torch.inference_mode()
    def predict(texts: list[str]) -> list[int]:
        torch.set_num_threads(threads)
        ordered, labels = sorted(texts, key=len), []
        for start in range(0, len(ordered), 32):
            batch = tokenizer(
                ordered[start : start + 32], padding=True, truncation=True, return_tensors="pt"
            )
            labels += model(**batch).logits.argmax(dim=1).tolist()
        return labels

    return predict
