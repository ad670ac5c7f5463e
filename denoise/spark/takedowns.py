"""Take what is newly on the list of takedowns out of all that the previous run hands on."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from denoise.history.takedowns import Takedowns
from denoise.spark.mark import Checkpoint
from denoise.spark.memory import Memory
from denoise.spark.runtime.session import query
from denoise.store.schemas import PROFILES
from denoise.store.sql import listed

# Of a table with the column `url`, once `erase` has been called.
IS_TAKEN_DOWN = "is_taken_down(url)"


def erase(memory: Memory, takedowns: Takedowns, hold: Checkpoint) -> DataFrame:
    """Drop their sampled pages from the memory, and return their `doc_id`s.

    A profile that was learned from one is emptied, so its site is learned again from the rest of its sample.
    """
    spark = memory.urls.sparkSession
    shared = spark.sparkContext.broadcast(takedowns)
    spark.udf.register("is_taken_down", F.udf(lambda url: shared.value.cover(url), "boolean", useArrow=False))
    sampled = hold(memory.samples.where(IS_TAKEN_DOWN).select("site", "doc_id"), "erased")
    memory.samples = memory.samples.join(sampled, "doc_id", "anti").select(memory.samples.columns)
    emptied = {name: f"if(is_stale, NULL, {name})" for name in ("model", "profile", "template_text", "common_paths")}
    memory.profiles = query(
        f"""
        SELECT {listed(PROFILES.names, **emptied)}
        FROM {{profiles}} LEFT SEMI JOIN {{samples}} USING (site)
        LEFT JOIN (SELECT DISTINCT site, true AS is_stale FROM {{sampled}}) USING (site)
        """,
        profiles=memory.profiles,
        samples=memory.samples,
        sampled=sampled,
    )
    return memory.urls.where(IS_TAKEN_DOWN).select("doc_id")
