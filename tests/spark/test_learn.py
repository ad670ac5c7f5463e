import random
from datetime import UTC, datetime

import pyarrow as pa
import pytest
from pyspark.sql import SparkSession

from denoise.config import Profiles
from denoise.site.sampling import choose_sample
from denoise.spark.learn import choose_samples
from tests.site.test_sample import capture

pytestmark = pytest.mark.spark


def test_spark_chooses_the_same_sample_as_one_process(spark: SparkSession) -> None:
    draw = random.Random(0).randrange
    sites = {
        f"site-{n}": [
            capture(draw(30), draw(30), draw(4), draw(3) or None) | {"site": f"site-{n}", "capture_id": f"{n} {i}"}
            for i in range(1 + draw(40))
        ]
        for n in range(60)
    }
    rows = [page | {"outcome": "page", "url": "", "outline": b""} for pages in sites.values() for page in pages]
    parsed = spark.createDataFrame(pa.Table.from_pylist(rows)).repartition(3)
    chosen = choose_samples(parsed, None, Profiles(sample_pages=8), datetime(2026, 3, 4, tzinfo=UTC)).collect()
    assert sorted((row.capture_id, row.site_pages, row.pages_tonight) for row in chosen) == sorted(
        (page["capture_id"], len(sample), len(pages))
        for pages in sites.values()
        for sample in [choose_sample(pages, 8)]
        for page in sample
    )
