"""`--reclean`: let the known URLs of some sites join tonight's pages, from the archives that the index points to."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa
from pyspark import Broadcast
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from denoise.config import Config
from denoise.crawl.rereading import still_archived
from denoise.errors import UsageError
from denoise.pipeline.extract import extract
from denoise.pipeline.resources import Resources
from denoise.pipeline.rows import pointer_row
from denoise.site.names import SiteName
from denoise.spark.passes import ROWS, in_task
from denoise.spark.runtime.counter import Tally

FOUND, MISSING = "urls", "missing"


def known_pointers(urls: DataFrame, names: Sequence[str], earlier: Config) -> DataFrame:
    """Where the pages of the named sites lie. `earlier` are the settings under which `urls` got their sites."""
    sites = [SiteName.of(name, earlier) for name in names]
    named = F.udf(lambda site: [each.given for each in sites if each.covers(site)], "array<string>", useArrow=False)
    pages = urls.where("gone IS NULL AND source_file IS NOT NULL").withColumn("names", named("site"))
    pointers = pages.where("size(names) > 0")
    found = {row[0] for row in pointers.select(F.explode("names")).distinct().collect()}
    if unknown := [name for name in names if name not in found]:
        raise UsageError(f"--reclean: the previous run knows no page of {', '.join(unknown)}")
    return pointers.select("url", "doc_id", "capture_id", "fetched_at", "source_file", "offset", "digest")


def waiting_pages(pointers: DataFrame, resources: "Broadcast[Resources]", tally: Tally[str]) -> DataFrame:
    """EXTRACTED rows for the pages that are still there. Their tasks have negative numbers, which marks them."""

    def run_task(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        config, counts = resources.value.config, Counter[str]()
        for batch in batches:
            rows = [pointer_row("waiting", page, config) for _, page in still_archived(batch.to_pylist(), config)]
            counts.update({FOUND: len(rows), MISSING: len(batch) - len(rows)})
            yield from (in_task(each, batch["task"][0].as_py()) for each in extract(rows))
        tally.report(counts)

    tasks = 4 * pointers.sparkSession.sparkContext.defaultParallelism
    in_order = pointers.repartitionByRange(tasks, "source_file", "offset").sortWithinPartitions("source_file", "offset")
    return in_order.withColumn("task", -1 - F.spark_partition_id()).mapInArrow(run_task, ROWS)
