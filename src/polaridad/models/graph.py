"""Opening an encoder's ONNX graph, which may come from anyone."""

import os
from typing import Any

from polaridad.errors import PolaridadError

# All that `training/encoder/export.py` writes. None of them loops or holds another graph.
_OPERATORS = frozenset(
    b"Add Cast Concat DynamicQuantizeMatMul Gather Gelu LayerNormalization MatMul Mul "
    b"MultiHeadAttention ReduceMean Reshape Shape Slice Unsqueeze".split()
)
# Field numbers of onnx.proto.
_GRAPH_OF_MODEL, _FUNCTIONS_OF_MODEL, _NODES_OF_GRAPH, _OPERATOR_OF_NODE = 7, 25, 1, 4


def _fields(messages: list[bytes], number: int) -> list[bytes]:
    """Protobuf can list a message's fields without its schema, and so without the onnx package."""
    from google.protobuf.empty_pb2 import Empty
    from google.protobuf.unknown_fields import UnknownFieldSet

    return [
        field.data
        for message in messages
        for field in UnknownFieldSet(Empty.FromString(message))
        if field.field_number == number
    ]


def open_session(graph: bytes) -> Any:
    """A session on one thread, as callers share texts out among their own."""
    # Unless told so before its import, ONNX Runtime reports its use to its makers.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    # An ONNX tensor can name a file to be read from, always under this key.
    if b"location" in graph:
        raise PolaridadError("the model's encoder refers to other files; use another model")
    nodes = _fields(_fields([graph], _GRAPH_OF_MODEL), _NODES_OF_GRAPH)
    if set(_fields(nodes, _OPERATOR_OF_NODE)) - _OPERATORS or _fields([graph], _FUNCTIONS_OF_MODEL):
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
