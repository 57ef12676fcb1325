"""The other tools, each trained on the same texts, as a function from texts to labels."""

import re
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Predictor = Callable[[list[str]], Any]
_BASE_ENCODER = "FacebookAI/xlm-roberta-base"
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


def _in_batches(label: Callable[[Any], list[int]], tensors: str, size: int) -> Predictor:
    """Texts of like length go together, so that little is padding."""
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(_BASE_ENCODER)

    def predict(texts: list[str]) -> list[int]:
        pieces = sorted(tokenizer(texts, truncation=True)["input_ids"], key=len)
        batches = ({"input_ids": pieces[at : at + size]} for at in range(0, len(pieces), size))
        return [n for batch in batches for n in label(tokenizer.pad(batch, return_tensors=tensors))]

    return predict


def base_encoders() -> dict[str, Predictor]:
    """XLM-R base on one thread, in float32 and in int8; untrained, so for speed only."""
    import torch
    from transformers import AutoModelForSequenceClassification

    torch.set_num_threads(1)
    model = AutoModelForSequenceClassification.from_pretrained(_BASE_ENCODER, num_labels=3).eval()
    session = _int8_session(model.roberta)

    @torch.inference_mode()
    def in_pytorch(batch: Any) -> list[int]:
        return model(**batch).logits.argmax(dim=1).tolist()

    def in_int8(batch: Any) -> list[int]:
        given = {"pieces": batch["input_ids"], "mask": batch["attention_mask"].astype("int32")}
        return session.run(None, given)[0][:, 0, :3].argmax(axis=1).tolist()

    return {
        "PyTorch encoder": _in_batches(in_pytorch, "pt", 32),
        "int8 encoder": _in_batches(in_int8, "np", 8),
    }


def _int8_session(model: Any) -> Any:
    """Written with the fused operators of our own graph, so that no exporter holds it back."""
    import numpy as np
    import onnxruntime
    from onnx import TensorProto, helper

    from training.encoder.export import FUSED, Graph, array

    graph, start = Graph(), model.embeddings
    words = graph.add("Gather", array(start.word_embeddings.weight), "pieces")
    length = graph.add("Shape", "pieces", start=1)
    places = graph.add("Slice", array(start.position_embeddings.weight)[2:], np.array([0]), length)
    states = graph.norm(words, places, start.LayerNorm)
    for layer in model.encoder.layer:
        own, mix, down = layer.attention.self, layer.attention.output, layer.output
        qkv = [graph.linear(states, part) for part in (own.query, own.key, own.value)]
        heads = model.config.num_attention_heads
        attended = graph.add("MultiHeadAttention", *qkv, "", "mask", num_heads=heads, domain=FUSED)
        states = graph.norm(states, graph.linear(attended, mix.dense), mix.LayerNorm)
        hidden = graph.add("Gelu", graph.linear(states, layer.intermediate.dense), domain=FUSED)
        states = graph.norm(states, graph.linear(hidden, down.dense), down.LayerNorm)
    inputs = [
        helper.make_tensor_value_info(name, kind, ["texts", "length"])
        for name, kind in (("pieces", TensorProto.INT64), ("mask", TensorProto.INT32))
    ]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    saved = graph.saved(inputs, {states: ["texts", "length", "width"]})
    return onnxruntime.InferenceSession(saved, options)
