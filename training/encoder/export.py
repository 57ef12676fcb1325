"""Write a student as an int8 ONNX graph from one window's pieces to its six logits.

The graph has no batch axis: activations are quantised on the fly, by their range, and a batch
would make each text's result depend on its neighbours.
"""

import argparse
import shutil
from pathlib import Path

import network
import numpy as np
from onnx import TensorProto, helper, numpy_helper
from torch import nn

FUSED = "com.microsoft"
# Processors without VNNI add pairs of products in 16 bits, which full 8-bit weights can overflow.
WEIGHT_RANGE = 63


def quantise(matrix: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers up to `limit`, and the scale of each row."""
    scales = np.abs(matrix).max(axis=1) / limit
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


def array(parameter: nn.Parameter) -> np.ndarray:
    return parameter.detach().numpy()


class Graph:
    """Nodes and constants. Each method adds some and returns the name of their result."""

    def __init__(self) -> None:
        self.nodes: list = []
        self.constants: list = []

    def name(self, value: str | np.ndarray) -> str:
        if isinstance(value, str):
            return value
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: object) -> str:
        result = f"n{len(self.nodes)}"
        names = [self.name(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def linear(self, states: str, layer: nn.Linear, rows: slice = slice(None)) -> str:
        weights, scales = quantise(array(layer.weight)[rows], WEIGHT_RANGE)
        bias = array(layer.bias)[rows]
        return self.add("DynamicQuantizeMatMul", states, weights.T, scales, "", bias, domain=FUSED)

    def norm(self, states: str, change: str, norm: nn.LayerNorm) -> str:
        total = self.add("Add", states, change)
        scale, bias = array(norm.weight), array(norm.bias)
        return self.add("LayerNormalization", total, scale, bias, epsilon=norm.eps)

    def embed(self, student: network.Network) -> str:
        table, scales = quantise(array(student.pieces.weight), 127)
        rows = self.add("Cast", self.add("Gather", table, "pieces"), to=TensorProto.FLOAT)
        states = self.add("Mul", rows, self.add("Gather", scales[:, None], "pieces"))
        length = self.add("Shape", "pieces")
        places = self.add("Slice", array(student.positions.weight), np.array([0]), length)
        return self.add("Unsqueeze", self.norm(states, places, student.norm), np.array([0]))

    def layer(self, states: str, layer: network.Layer, last: bool) -> str:
        width = layer.mix.in_features
        # Only the first piece is classified, so the last layer need not update the others.
        kept = self.add("Gather", states, np.array([0]), axis=1) if last else states
        qkv = [
            self.linear(source, layer.qkv, slice(part * width, (part + 1) * width))
            for part, source in enumerate([kept, states, states])
        ]
        attended = self.add("MultiHeadAttention", *qkv, num_heads=layer.heads, domain=FUSED)
        states = self.norm(kept, self.linear(attended, layer.mix), layer.mix_norm)
        hidden = self.add("Gelu", self.linear(states, layer.up), domain=FUSED)
        return self.norm(states, self.linear(hidden, layer.down), layer.down_norm)


def export(student: network.Network) -> bytes:
    graph = Graph()
    states = graph.embed(student)
    for layer in student.layers:
        states = graph.layer(states, layer, last=layer is student.layers[-1])
    first = graph.add("Reshape", states, np.array([-1]))
    product = graph.add("MatMul", first, array(student.head.weight).T)
    logits = graph.add("Add", product, array(student.head.bias))
    body = helper.make_graph(
        graph.nodes,
        "polaridad",
        [helper.make_tensor_value_info("pieces", TensorProto.INT64, ["length"])],
        [helper.make_tensor_value_info(logits, TensorProto.FLOAT, [6])],
        graph.constants,
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
    return helper.make_model(body, opset_imports=versions, ir_version=8).SerializeToString()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder that prepare.py made")
    parser.add_argument("name", help="the student: student or student_tass")
    arguments = parser.parse_args()
    folder = arguments.work / arguments.name
    folder.mkdir(exist_ok=True)
    (folder / "encoder.onnx").write_bytes(export(network.load(folder.with_suffix(".safetensors"))))
    shutil.copy(arguments.work / "tokenizer.json", folder)
