"""Rows to Spark DataFrames and back, without the Arrow conversions that only Spark 4 has."""

from datetime import UTC, datetime

import pyarrow as pa
import pyspark
from pyspark.sql.pandas.types import from_arrow_schema

ANSI = "spark.sql.ansi.enabled"
# Spark 3 has it off by default, and Spark 4 on.
OTHER_ANSI_MODE = "true" if pyspark.__version__.startswith("3.") else "false"


def frame(spark, rows, schema):
    complete = pa.Table.from_pylist(list(rows), schema).to_pylist()
    return spark.createDataFrame(complete, from_arrow_schema(schema), verifySchema=False)


def collected(rows):
    """As pyarrow reads them from Parquet."""

    def plain(value):
        if isinstance(value, datetime):
            return value.astimezone(UTC)
        return bytes(value) if isinstance(value, bytearray) else value

    return [{name: plain(value) for name, value in row.asDict(recursive=True).items()} for row in rows.collect()]
