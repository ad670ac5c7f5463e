"""The tables that users read, as selections from the extracted rows and their marks."""

from pyspark.sql import DataFrame

from denoise.page_types import CONTENTLESS_TYPES
from denoise.spark.runtime.session import query
from denoise.store.schemas import DOCUMENTS, FIELDS, HASH_OF_NO_TEXT, REJECTS
from denoise.store.sql import listed

# History can find that a page which seemed to have content is a wall. These are its columns then.
_OF_A_WALL = {"text": "''", "markdown": "''", "content_hash": f"'{HASH_OF_NO_TEXT}'"}
_OF_A_WALL |= {name: f"slice({name}, 1, 0)" for name in ("headings", "links", "images", "keywords")}
_OF_A_WALL |= {name: "NULL" for name, _ in FIELDS}
_MARKED = "{rows} LEFT JOIN {marks} USING (capture_id, pass)"


def documents_of(rows: DataFrame, marks: DataFrame) -> DataFrame:
    unless_walled = {name: f"if(verdict <=> 'blocked', {value}, {name})" for name, value in _OF_A_WALL.items()}
    columns = listed(DOCUMENTS.names, page_type="verdict", noindex="noindex OR is_barred", **unless_walled)
    return query(f"SELECT {columns} FROM {_MARKED} WHERE outcome = 'page' AND is_written", rows=rows, marks=marks)


def parts_of(rows: DataFrame, marks: DataFrame, column: str) -> DataFrame:
    """A row for each item of a list such as `tables`. Of a page without content only the leaves are of use."""
    has_content = "true" if column == "leaves" else f"coalesce(verdict, '') NOT IN {CONTENTLESS_TYPES}"
    parts = f"""
        SELECT url, doc_id, capture_id, site, inline({column})
        FROM {_MARKED} WHERE size({column}) > 0 AND (outcome = 'data' OR is_written AND {has_content})
    """
    return query(parts, rows=rows, marks=marks)


def rejects_of(rows: DataFrame) -> DataFrame:
    return rows.where("outcome = 'rejected'").select(REJECTS.names)
