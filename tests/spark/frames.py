"""Rows of the stages' tables as Spark DataFrames."""

import pyarrow as pa


def frame(spark, rows, schema):
    return spark.createDataFrame(pa.Table.from_pylist(list(rows), schema))
