"""Opening an encoder's ONNX graph, which may come from anyone."""

import os
from typing import Any

from polaridad.errors import PolaridadError

# All that our encoders have ever used. None of them loops or holds another graph.
_OPERATORS = frozenset(
    b"Add Cast Concat DynamicQuantizeLinear DynamicQuantizeMatMul Gather Gelu LayerNormalization "
    b"MatMul Mul MultiHeadAttention QAttention ReduceMean Reshape Shape Slice Unsqueeze".split()
)
# Field numbers of onnx.proto.
_GRAPH_OF_MODEL, _FUNCTIONS_OF_MODEL, _NODES_OF_GRAPH, _OPERATOR_OF_NODE = 7, 25, 1, 4


def _fields(message: bytes, *numbers: int) -> list[list[bytes]]:
    """Protobuf can list a message's fields without its schema, and so without the onnx package."""
    from google.protobuf.empty_pb2 import Empty
    from google.protobuf.unknown_fields import UnknownFieldSet

    fields = UnknownFieldSet(Empty.FromString(message))
    return [[field.data for field in fields if field.field_number == number] for number in numbers]


def open_session(graph: bytes) -> Any:
    """A session on one thread, as callers share texts out among their own."""
    # Unless told so before its import, ONNX Runtime reports its use to its makers.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    # An ONNX tensor can name a file to be read from, always under this key.
    if b"location" in graph:
        raise PolaridadError("the model's encoder refers to other files; use another model")
    bodies, functions = _fields(graph, _GRAPH_OF_MODEL, _FUNCTIONS_OF_MODEL)
    nodes = [node for body in bodies for node in _fields(body, _NODES_OF_GRAPH)[0]]
    operators = {name for node in nodes for name in _fields(node, _OPERATOR_OF_NODE)[0]}
    if operators - _OPERATORS or functions:
        raise PolaridadError(
            "the model's encoder has operators that polaridad never writes; use another model"
        )
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.load_model_format", "ONNX")
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(
        graph, options, ["CPUExecutionProvider"], enable_fallback=False
    )
