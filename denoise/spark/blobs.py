"""Hand large binary values from a DataFrame to Python's RDD API."""

import json
from typing import Any

from pyspark import RDD
from pyspark.serializers import NoOpSerializer
from pyspark.sql import DataFrame


def labelled_blobs(rows: DataFrame, labels: list[str], blob: str) -> "RDD[tuple[list[Any], bytes]]":
    """For each row, the values of the columns `labels` and of the column `blob`.

    `DataFrame.rdd` pickles binary values in the JVM, a character at a time. Plain byte arrays cross as they are.
    """
    context: Any = rows.sparkSession.sparkContext
    framed: Any = rows.selectExpr(f"concat(binary(to_json(struct({', '.join(labels)}))), X'0A', {blob})")
    arrays = getattr(framed._jdf, "as")(context._jvm.Encoders.BINARY()).javaRDD()
    return RDD(arrays, context, NoOpSerializer()).map(_split)


def _split(framed: bytes) -> tuple[list[Any], bytes]:
    labels, _, blob = framed.partition(b"\n")
    return list(json.loads(labels).values()), blob
