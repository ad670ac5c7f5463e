"""The last stage's tables: tonight's captures and last night's URLs in, marks, changes and the index out."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from pyspark.sql import DataFrame

from denoise.config import Config
from denoise.history import captures, changes, duplicates, urls

# Computes rows once, under a name, for the several steps that read them.
Checkpoint = Callable[[DataFrame, str], DataFrame]

# Naming the tables' fields one by one keeps their cells from being read.
_OF_TABLES = {"forms": "tables.form", "sensors": "tables.is_sensor", "contents": "tables.in_content"}
_BESIDE_A_SIGHTING = ["records", "lost_bytes", "scope", "reason", "message", "task", "template", "site_pages"]
# A row that tells of a page's URL. A page that is rejected has at least been seen.
IS_SIGHTING = "outcome IN ('waiting', 'page', 'unchanged', 'answer') OR scope = 'record' AND doc_id IS NOT NULL"
_MARKS = """
    SELECT capture_id, pass, page_type AS verdict, superseded, change, duplicate_of, similarity
    FROM {histories} LEFT JOIN (SELECT capture_id, duplicate_of, similarity FROM {urls} WHERE similarity > 0)
    USING (capture_id) WHERE is_written
"""


@dataclass(frozen=True)
class Marked:
    # A row for each of tonight's captures and answers.
    histories: DataFrame
    # A row for each known URL, with its action.
    urls: DataFrame
    # What documents/ adds to each page that it holds.
    marks: DataFrame


def slim(rows: DataFrame) -> DataFrame:
    """Extracted rows with their `pass`, without their text."""
    names = [*captures.SIGHTING_NAMES, *_BESIDE_A_SIGHTING]
    return rows.selectExpr(*(f"{_OF_TABLES.get(name, f'`{name}`')} AS `{name}`" for name in names))


def mark(
    rows: DataFrame,
    known: DataFrame,
    config: Config,
    night: datetime,
    checkpoint: Checkpoint,
    *,
    compares_all: bool,
) -> Marked:
    """`rows` are slim. `night` rises from run to run."""
    sql, settings = rows.sparkSession.sql, config.duplicates
    sightings = rows.where(IS_SIGHTING)
    query = captures.histories(night, writes_unchanged=config.output.unchanged)
    histories = checkpoint(sql(query, sightings=sightings, known=known), "histories")

    moves = "SELECT 1 FROM {histories} WHERE event = 'moved' UNION ALL SELECT 1 FROM {known} WHERE gone = 'moved'"
    has_moves = not sql(moves, histories=histories, known=known).isEmpty()
    states = checkpoint(
        sql(urls.urls(night, settings, has_moves=has_moves), histories=histories, known=known), "states"
    )
    contenders = sql(duplicates.contenders(settings.similarity, of_all=compares_all), urls=states)
    copies = sql(duplicates.copies(settings.similarity), contenders=checkpoint(contenders, "contenders"))
    marked = checkpoint(sql(changes.changes(), urls=states, copies=copies), "urls")
    return Marked(histories, marked, checkpoint(sql(_MARKS, histories=histories, urls=marked), "marks"))
