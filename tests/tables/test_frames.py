import os
import pickle
import shutil
import sys

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import polaridad
from polaridad.errors import PolaridadError
from polaridad.tables import frames

TEXTS = ["Me encanta", None, "Pésimo servicio", ""]
LABELS = ["P", None, "N", "NEU"]


@pytest.mark.parametrize("dtype", [object, "string", "category", "string[pyarrow]"])
def test_pandas_keeps_its_index(dtype):
    frame = pd.DataFrame({"t": pd.array(TEXTS, dtype), "n": range(4)}, index=[9, 9, 2, 0])
    result = polaridad.load().annotate(frame, "t", levels=3)
    pd.testing.assert_frame_equal(result.iloc[:, :2], frame)
    assert result["polarity"].fillna("-").tolist() == ["P", "-", "N", "NEU"]
    assert result["score"].isna().tolist() == [False, True, False, False]
    assert list(frame.columns) == ["t", "n"]


@pytest.mark.parametrize("make", [pl.DataFrame, pa.table, pa.record_batch])
def test_polars_and_arrow(make):
    frame = make({"t": TEXTS})
    result = polaridad.load().annotate(frame, "t", levels=3, prefix="x_")
    assert type(result) is type(frame)
    assert pa.table(result).column_names == ["t", "x_polarity", "x_confidence", "x_score"]
    assert pa.table(result)["x_polarity"].to_pylist() == LABELS


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (pd.DataFrame({"t": [], "score": []}), "prefix"),
        (pd.DataFrame({"otra": []}), "'otra'"),
        (pl.LazyFrame({"t": TEXTS}), "collect"),
        (TEXTS, "use predict"),
    ],
)
def test_refusals(frame, message):
    with pytest.raises(PolaridadError, match=message):
        polaridad.load().annotate(frame, "t")


def test_a_bundled_model_travels_by_name_to_workers_that_have_the_same(monkeypatch):
    monkeypatch.setattr(frames, "annotate", lambda frame, column, columns, threads: columns)
    shipped = pickle.dumps(polaridad.load().annotate(None, "t", levels=3))
    assert len(shipped) < 1000
    assert pickle.loads(shipped)(TEXTS, 1)["polarity"].to_pylist() == LABELS
    other = shipped.replace(polaridad.load().pipeline.bias.tobytes(), bytes(24))
    with pytest.raises(PolaridadError, match="install the driver's polaridad"):
        pickle.loads(other)(TEXTS, 1)


def test_a_worker_loads_a_model_once(topics):
    shipped = pickle.dumps(topics)
    assert frames._unpacked(shipped) is frames._unpacked(bytes(bytearray(shipped)))


@pytest.fixture
def spark(tmp_path, monkeypatch):
    if os.environ.get("CI") != "true":
        pytest.importorskip("pyspark")
        if not shutil.which("java"):
            pytest.skip("Spark needs Java")
    from pyspark.sql import SparkSession

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    settings = {
        "spark.master": "local-cluster[2,1,1024]",
        "spark.ui.enabled": "false",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "120s",
    }
    session = SparkSession.builder.config(map=settings).getOrCreate()
    yield session
    session.stop()


def test_a_spark_cluster_gives_the_same_results_with_a_model_of_ones_own(spark, tmp_path):
    texts = ["muy bueno", "genial", "horrible", "muy malo", "es lunes", "abre hoy"] * 4
    polaridad.train(texts, ["P", "P", "N", "N", "NEU", "NEU"] * 4).save(
        path := tmp_path / "my.model"
    )
    model = polaridad.load(path)
    path.unlink()  # the executors must not depend on the driver's disk
    table = pa.table({"id": range(2800), "el.texto": (TEXTS + texts) * 100})

    def annotated(frame):
        own = model.annotate(frame, "el.texto", add="aspects")
        return polaridad.load("fast").annotate(own, "el.texto", prefix="fast_")

    rows = [tuple(row.values()) for row in table.to_pylist()]
    result = annotated(spark.createDataFrame(rows, table.column_names).repartition(8))

    assert [row.asDict() for row in sorted(result.collect())] == annotated(table).to_pylist()
    executors = spark.sparkContext._jsc.sc().statusStore().executorList(True)
    assert sum(executors.apply(at).completedTasks() > 0 for at in range(executors.size())) == 2
    with pytest.raises(PolaridadError, match="prefix"):
        model.annotate(result.selectExpr("id AS t", "id AS Score"), "t")
