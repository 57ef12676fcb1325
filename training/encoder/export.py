"""Write the network as an int8 ONNX graph: `python -m training.encoder.export WORK`.

The graph has no batch axis: activations are quantised on the fly, by their range, and a batch
would make each text's result depend on its neighbours.
"""

import argparse
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from training.encoder import network

FUSED = "com.microsoft"
# Processors without VNNI add pairs of products in 16 bits, which full 8-bit weights can overflow.
WEIGHT_RANGE = 63
# The last layers know little but polarity; these still tell what a text is about.
SUMMARY_LAYERS = (6, 10)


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

    def linear(self, states: str, layer: nn.Linear) -> str:
        weights, scales = quantise(array(layer.weight), WEIGHT_RANGE)
        bias = array(layer.bias)
        return self.add("DynamicQuantizeMatMul", states, weights.T, scales, "", bias, domain=FUSED)

    def head(self, states: str, layer: nn.Linear, rows: slice = slice(None)) -> str:
        product = self.add("MatMul", states, array(layer.weight)[rows].T)
        return self.add("Add", product, array(layer.bias)[rows])

    def norm(self, states: str, change: str, norm: nn.LayerNorm) -> str:
        total = self.add("Add", states, change)
        scale, bias = array(norm.weight), array(norm.bias)
        return self.add("LayerNormalization", total, scale, bias, epsilon=norm.eps)

    def embed(self, model: network.Network) -> str:
        table, scales = quantise(array(model.pieces.weight), 127)
        rows = self.add("Cast", self.add("Gather", table, "pieces"), to=TensorProto.FLOAT)
        states = self.add("Mul", rows, self.add("Gather", scales[:, None], "pieces"))
        length = self.add("Shape", "pieces")
        places = self.add("Slice", array(model.positions.weight), np.array([0]), length)
        return self.add("Unsqueeze", self.norm(states, places, model.norm), np.array([0]))

    def attend(self, states: str, qkv: nn.Linear) -> str:
        """One operator for the three products and the attention takes 8% off the whole time."""
        whole, scale, zero = (f"n{len(self.nodes)}{part}" for part in "wsz")
        self.nodes.append(helper.make_node("DynamicQuantizeLinear", [states], [whole, scale, zero]))
        weights, scales = quantise(array(qkv.weight), WEIGHT_RANGE)
        given = whole, weights.T, array(qkv.bias), scale, scales, "", zero
        heads = qkv.out_features // 3 // network.HEAD_WIDTH
        return self.add("QAttention", *given, num_heads=heads, domain=FUSED)

    def layer(self, states: str, layer: network.Layer) -> str:
        attended = self.attend(states, layer.qkv)
        states = self.norm(states, self.linear(attended, layer.mix), layer.mix_norm)
        hidden = self.add("Gelu", self.linear(states, layer.up), domain=FUSED)
        return self.norm(states, self.linear(hidden, layer.down), layer.down_norm)

    def saved(self, inputs: list, shapes: dict[str, list[str]]) -> bytes:
        """The ONNX file whose outputs are the results with these names and shapes."""
        outputs = [
            helper.make_tensor_value_info(n, TensorProto.FLOAT, s) for n, s in shapes.items()
        ]
        body = helper.make_graph(self.nodes, "polaridad", inputs, outputs, self.constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(body, opset_imports=versions, ir_version=8).SerializeToString()


def export(model: network.Network) -> bytes:
    """Its view of a window is the six polarity logits, those of the marks, and the summary."""
    graph = Graph()
    states = [graph.embed(model)]
    for layer in model.layers:
        states.append(graph.layer(states[-1], layer))
    pieces = graph.add("Gather", states[-1], np.array(0))
    first = graph.add("Gather", pieces, np.array(0))
    summed = graph.add("Add", *(states[depth] for depth in SUMMARY_LAYERS))
    view = graph.add(
        "Concat",
        graph.head(first, model.head),
        graph.head(first, model.marks, slice(len(network.MARKS))),
        graph.add("ReduceMean", summed, axes=[0, 1], keepdims=0),
        axis=0,
    )
    outputs = {view: ["view"], graph.head(pieces, model.spans): ["length", "outputs"]}
    given = helper.make_tensor_value_info("pieces", TensorProto.INT64, ["length"])
    return graph.saved([given], outputs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder that `train` wrote to")
    work = parser.parse_args().work
    (work / "encoder.onnx").write_bytes(export(network.load(work / "average.safetensors")))
