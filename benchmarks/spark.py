"""Rows a second for each core of a local Spark cluster, beside one thread without Spark.

python -m benchmarks.spark DATA_FOLDER [--rows 5000000] [--executors 2]
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

from pyspark.sql import SparkSession

import polaridad
from benchmarks.files import read_tweets, repeated
from polaridad.tables import write


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="has unlabelled/")
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--executors", type=int, default=2)
    arguments = parser.parse_args()
    rows, cores = arguments.rows, arguments.executors
    model, tweets = polaridad.load("fast"), read_tweets(arguments.data)

    table = next(repeated(tweets, len(tweets))).table
    model.predict("hola")
    start = time.perf_counter()
    model.annotate(table, "text", threads=1)
    print(f"one thread, no Spark: {len(table) / (time.perf_counter() - start):,.0f} rows a second")

    os.environ["PYSPARK_PYTHON"] = sys.executable
    cluster = SparkSession.builder.master(f"local-cluster[{cores},1,1024]")
    with tempfile.TemporaryDirectory() as folder, cluster.getOrCreate() as spark:
        write(repeated(tweets, rows), source := f"{folder}/in.parquet")
        for run in ("first run", "second run"):
            start = time.perf_counter()
            labelled = model.annotate(spark.read.parquet(source), "text")
            labelled.write.parquet(f"{folder}/out", mode="overwrite")
            speed = rows / (time.perf_counter() - start) / cores
            print(f"Spark, Parquet to Parquet, {run}: {speed:,.0f} rows a second a core")


if __name__ == "__main__":
    main()
