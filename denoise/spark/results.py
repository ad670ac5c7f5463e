"""The tables that users read, as selections from the stages' rows."""

from pyspark.sql import DataFrame

from denoise.store.schemas import DOCUMENTS, REJECTS


def documents_of(cleaned: DataFrame, marks: DataFrame) -> DataFrame:
    return cleaned.where("outcome = 'page'").join(marks, "capture_id", "inner").select(DOCUMENTS.names)


def tables_of(cleaned: DataFrame) -> DataFrame:
    return cleaned.selectExpr("url", "capture_id", "site", "inline(tables)")


def leaves_of(cleaned: DataFrame) -> DataFrame:
    return cleaned.selectExpr("url", "capture_id", "site", "inline(leaves)")


def rejects_of(parsed: DataFrame) -> DataFrame:
    return parsed.where("outcome = 'rejected'").select(REJECTS.names)
