"""The tables that users read, as selections from the extracted rows and their marks."""

from pyspark.sql import DataFrame

from denoise.page_types import CONTENT_TYPES
from denoise.store.schemas import CHANGES, DOCUMENTS, HASH_OF_NO_TEXT, REJECTS
from denoise.store.sql import listed

# History can find that a page which seemed to have content is a wall. These are its columns then.
_OF_A_WALL = {"text": "''", "markdown": "''", "content_hash": f"'{HASH_OF_NO_TEXT}'"}
_OF_A_WALL |= {name: f"slice({name}, 1, 0)" for name in ("headings", "links", "images", "keywords")}
_MARKED = "{rows} LEFT JOIN {marks} USING (capture_id, pass)"


def documents_of(rows: DataFrame, marks: DataFrame) -> DataFrame:
    """`marks` has a row for each page that is written."""
    unless_walled = {name: f"if(verdict = page_type, {name}, {value})" for name, value in _OF_A_WALL.items()}
    columns = listed(DOCUMENTS.names, page_type="verdict", **unless_walled)
    query = f"SELECT {columns} FROM {_MARKED} WHERE outcome = 'page' AND verdict IS NOT NULL"
    return rows.sparkSession.sql(query, rows=rows, marks=marks)


def parts_of(rows: DataFrame, marks: DataFrame, column: str) -> DataFrame:
    """A row for each item of a list such as `tables`. Of a page without content only the leaves are of use."""
    is_wanted = "verdict IS NOT NULL" if column == "leaves" else f"verdict IN {CONTENT_TYPES}"
    query = f"""
        SELECT url, doc_id, capture_id, site, inline({column})
        FROM {_MARKED} WHERE size({column}) > 0 AND (outcome = 'data' OR {is_wanted})
    """
    return rows.sparkSession.sql(query, rows=rows, marks=marks)


def rejects_of(rows: DataFrame) -> DataFrame:
    return rows.where("outcome = 'rejected'").select(REJECTS.names)


def changes_of(urls: DataFrame) -> DataFrame:
    """A deleted URL has no text, and one that has only been relinked may have no capture tonight."""
    only_if = {"content_hash": "action != 'delete'", "capture_id": "action = 'upsert'", "moved_to": "reason = 'moved'"}
    columns = (f"if({only_if.get(name, 'true')}, {name}, NULL) AS {name}" for name in CHANGES.names)
    return urls.where("action IS NOT NULL").selectExpr(*columns)
