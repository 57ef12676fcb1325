import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, pre_tokenizers

from polaridad.errors import MAX_TEXT_LENGTH, PolaridadError
from polaridad.models.encoder import Encoder, EncoderConstants

WINDOW = 62
CONSTANTS = EncoderConstants(WINDOW, opinion_power=4, ending_weight=2, summary_start=6)
P, NEU, N = range(3)
# A real graph that adds up its pieces' rows. The start mark makes a text NONE by default.
ROWS = {
    "<s>": [0, 4, 0, 0, 4, 0],
    "</s>": [0] * 6,
    "<unk>": [0] * 6,
    ".": [0] * 6,
    "bueno": [8, 0, 0, 0, 0, 0],
    "malo": [0, 0, 8, 0, 0, 0],
    "no": [-8, 0, 8, 0, 0, 0],
}
TABLE = np.array(list(ROWS.values()), np.float32)


def make_graph(table=None, more=()):
    table = table or numpy_helper.from_array(TABLE, "table")
    body = helper.make_graph(
        [
            helper.make_node("Gather", ["table", "pieces"], ["rows"]),
            helper.make_node("ReduceMean", ["rows"], ["mean"], axes=[0], keepdims=0),
            helper.make_node("Shape", ["pieces"], ["count"]),
            helper.make_node("Cast", ["count"], ["times"], to=TensorProto.FLOAT),
            helper.make_node("Mul", ["mean", "times"], ["logits"]),
            *more,
        ],
        "sum",
        [helper.make_tensor_value_info("pieces", TensorProto.INT64, ["length"])],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, [None])],
        [table],
    )
    versions = [helper.make_opsetid("", 11)]
    return helper.make_model(body, opset_imports=versions, ir_version=8).SerializeToString()


def make_tokenizer():
    tokenizer = Tokenizer(models.WordLevel({word: i for i, word in enumerate(ROWS)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    return tokenizer.to_str()


@pytest.fixture(scope="module")
def encoder():
    return Encoder(make_graph(), make_tokenizer(), CONSTANTS)


def logits_of(encoder, texts):
    return np.array([reading.view for reading in encoder.read(texts)])


def group(encoder, text):
    return logits_of(encoder, [text])[0, :3].argmax()


def test_a_short_text_gets_the_graphs_logits(encoder):
    logits = logits_of(encoder, ["muy bueno", "malo y malo", ""])
    assert logits.dtype == np.float32
    assert logits.round(4).tolist() == [[8, 4, 0, 0, 4, 0], [0, 4, 16, 0, 4, 0], [0, 4, 0, 0, 4, 0]]


def test_a_text_repeated_reads_as_said_once(encoder):
    once, *repeated = logits_of(encoder, ["no bueno.", "no bueno. No bueno.", "no bueno.\n" * 500])
    assert np.array_equal([once, once], repeated)


def test_lone_surrogates_and_nul_hide_no_words(encoder):
    assert group(encoder, "\ud83d\0 malo") == group(encoder, "x\udc80malo") == N


@settings(max_examples=40, deadline=None, derandomize=True)
@given(before=st.integers(0, 4 * WINDOW), after=st.integers(0, 4 * WINDOW), stops=st.booleans())
def test_an_opinion_counts_wherever_it_stands(encoder, before, after, stops):
    filler = ["x", "x", "." if stops else "x"] * 2 * WINDOW
    assert group(encoder, " ".join([*filler[:before], "malo", *filler[:after]])) == N


def test_the_longest_text_is_read_whole(encoder):
    filler = "un dato más. " * (MAX_TEXT_LENGTH // 13 - 1)
    assert group(encoder, "bueno " + filler) == P


def test_a_long_text_without_opinion_has_none(encoder):
    assert logits_of(encoder, ["un " + "dato " * 2000])[0].tolist() == pytest.approx(ROWS["<s>"])


def test_the_ending_outweighs_the_body(encoder):
    paragraph = "x " * (WINDOW - 2)
    assert group(encoder, f"{paragraph} bueno . " * 9 + f"{paragraph} malo .") == N


def test_windows_do_not_part_a_negation_from_its_word(encoder):
    text = "x " * (WINDOW - 10) + "no bueno . " + "x " * (WINDOW - 2)
    assert group(encoder, text) == N


def test_threads_and_batches_change_nothing(encoder):
    texts = [f"{'bueno ' * (i % 5)}{'x . ' * i}{'malo ' * (i % 3)}" for i in range(200)]
    with ThreadPoolExecutor(4) as pool:
        apart = np.vstack(list(pool.map(lambda text: logits_of(encoder, [text]), texts)))
    assert np.array_equal(apart, logits_of(encoder, texts))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_it_works_after_a_fork(encoder):
    child = multiprocessing.get_context("fork").Process(
        target=lambda: os._exit(int(group(encoder, "malo"))), daemon=True
    )
    child.start()
    child.join(30)
    assert child.exitcode == N


@pytest.mark.parametrize(
    ("graph", "tokenizer"),
    [
        (b"", make_tokenizer()),
        (make_graph()[:-40], make_tokenizer()),
        (make_graph(numpy_helper.from_array(TABLE[:, :4], "table")), make_tokenizer()),
        (make_graph(numpy_helper.from_array(TABLE[:1], "table")), make_tokenizer()),
        (make_graph(numpy_helper.from_array(TABLE * np.nan, "table")), make_tokenizer()),
        (make_graph(), "{"),
        (make_graph(), make_tokenizer().replace("<s>", "<t>")),
    ],
    ids=["empty", "cut", "four logits", "few pieces", "nan", "tokenizer", "no start"],
)
def test_damage_is_one_clear_error(graph, tokenizer, capfd):
    with pytest.raises(PolaridadError, match="damaged"):
        Encoder(graph, tokenizer, CONSTANTS)
    assert capfd.readouterr() == ("", "")


def test_a_graph_cannot_read_other_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.bin").write_bytes(TABLE.tobytes())
    table = TensorProto(name="table", dims=TABLE.shape, data_type=TensorProto.FLOAT)
    table.data_location = TensorProto.EXTERNAL
    table.external_data.add(key="location", value="table.bin")
    with pytest.raises(PolaridadError, match="other files"):
        Encoder(make_graph(table), make_tokenizer(), CONSTANTS)


def test_a_graph_cannot_loop():
    endless = helper.make_node("Loop", ["", ""], ["never"], body=helper.make_graph([], "b", [], []))
    with pytest.raises(PolaridadError, match="operators that polaridad never writes"):
        Encoder(make_graph(more=[endless]), make_tokenizer(), CONSTANTS)


def test_no_telemetry_identifier_is_left_and_pytorch_is_not_imported(tmp_path):
    script = (
        "import polaridad, sys; polaridad.load().predict('a'); assert 'torch' not in sys.modules"
    )
    environment = os.environ | {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    environment.pop("ORT_DISABLE_TELEMETRY", None)
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
    assert not list(tmp_path.iterdir())
