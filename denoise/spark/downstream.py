"""`denoise evaluate`, and what cleaning does for search, classification and clustering."""

import math
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
from pyspark.ml import Pipeline
from pyspark.ml.classification import NaiveBayes
from pyspark.ml.clustering import KMeans
from pyspark.ml.feature import IDF, HashingTF, Normalizer
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from denoise.errors import UsageError
from denoise.evaluation.pages import ScoredPage, read_pages, terms
from denoise.evaluation.scores import DIGITS, score_pages
from denoise.evaluation.topics import classification_scores, clustering_scores, folds_of, held_out
from denoise.spark.runtime.session import fit_to_size, open_spark
from denoise.store.run import StoredRun

MOST_QUERIES = 1000
KMEANS_STARTS = 5
BM25_K1, BM25_B = 1.2, 0.75

_VERSIONS = ("raw", "cleaned")
_MOST_FEATURES = 1 << 17
# Naive Bayes's default of 1 is meant for counts, and would drown weights that are all far below 1.
_SMOOTHING = 0.01
_PAGES_PER_PARTITION = 2000
# Searching a character of text is about as much work as cleaning this many bytes of a crawl.
_WORK_PER_CHARACTER = 20
_TERMS = pa.list_(pa.int64())

# A page shares its place with those that score the same, and one that matches no term of its query is not found.
_RECIPROCAL_RANKS = f"""
    WITH postings AS (
        SELECT id, term, count(*) AS frequency, size, count(*) OVER (PARTITION BY term) AS holders
        FROM (SELECT id, size(terms) AS size, explode(terms) AS term FROM {{pages}})
        GROUP BY id, size, term
    ), scores AS (
        SELECT queries.id AS query, postings.id, round(sum(
            ln(1 + (total - holders + 0.5) / (holders + 0.5)) * frequency * ({BM25_K1} + 1)
            / (frequency + {BM25_K1} * (1 - {BM25_B} + {BM25_B} * size / mean_size))
        ), 9) AS score
        FROM (SELECT id, explode(array_distinct(query)) AS term FROM {{pages}}) AS queries
        INNER JOIN postings USING (term)
        CROSS JOIN (SELECT count(*) AS total, avg(size(terms)) AS mean_size FROM {{pages}})
        GROUP BY queries.id, postings.id
    ), places AS (
        SELECT query, id, rank() OVER by_score AS first, count(*) OVER by_score AS last
        FROM scores WINDOW by_score AS (PARTITION BY query ORDER BY score DESC)
    )
    SELECT 2 / (first + last) FROM places WHERE query = id
"""

Scores = dict[str, Any]


def evaluate_run(
    run_dir: str, gold: str, *, beta: float = 1.0, downstream: bool = True, master: str | None = None
) -> Scores:
    """Score a run against labelled pages. Only the downstream measures start Spark."""
    if not (math.isfinite(beta) and 0 < beta <= 1000):
        raise UsageError(f"--beta must be above 0 and at most 1000, not {beta}")
    run = StoredRun(run_dir)
    pages = read_pages(run, gold)
    result = score_pages(pages, beta) | {"downstream": None}
    if downstream:
        with open_spark(run.config, master) as spark:
            result["downstream"] = effects(spark, pages)
    return result


def effects(spark: SparkSession, pages: Sequence[ScoredPage]) -> Scores:
    """Each task's scores on all the visible text of the pages, and on their cleaned text."""
    pages = [page for page in pages if page.raw is not None and page.cleaned is not None]
    fit_to_size(spark, sum(len(page.raw or "") for page in pages) * _WORK_PER_CHARACTER)
    return {"search": _search(spark, pages), **_by_topic(spark, [page for page in pages if page.topic])}


def _search(spark: SparkSession, pages: Sequence[ScoredPage]) -> Scores:
    """Look for pages among all of them by their headlines, with BM25."""
    headlines = [terms(page.title) for page in pages]
    usable = [index for index, headline in enumerate(headlines) if headline]
    if len(pages) < 2 or not usable:
        return {"skipped": "it needs two pages, and one with a title"}
    asked = set(usable[:: math.ceil(len(usable) / MOST_QUERIES)])
    queries = pa.array([headline if index in asked else [] for index, headline in enumerate(headlines)], _TERMS)

    scores: Scores = {"pages": len(pages), "queries": len(asked)}
    for version in _VERSIONS:
        ranks = spark.sql(_RECIPROCAL_RANKS, pages=_rows(spark, _terms(pages, version), query=queries)).collect()
        scores[version] = _rounded({"mrr": math.fsum(row[0] for row in ranks) / len(asked)})
    return scores


def _by_topic(spark: SparkSession, pages: Sequence[ScoredPage]) -> Scores:
    topics = sorted({page.topic or "" for page in pages})
    if len(topics) < 2 or len(pages) < 2 * len(topics):
        skipped = {"skipped": "it needs a column 'topic' with two topics, and on average two pages for each"}
        return {"classification": skipped, "clustering": skipped}
    labels, folds = [float(topics.index(page.topic or "")) for page in pages], folds_of(pages)
    clustering: Scores = {"pages": len(pages), "topics": len(topics)}
    classification = clustering | {"held_out": held_out(pages)}
    for version in _VERSIONS:
        vectors = _vectors(spark, _terms(pages, version), label=labels, fold=folds)
        classification[version] = _rounded(_classify(vectors, labels, folds))
        clustering[version] = _rounded(_cluster(vectors, len(topics)))
    return {"classification": classification, "clustering": clustering}


def _classify(vectors: DataFrame, labels: list[float], folds: list[int]) -> Scores:
    pairs = []
    for fold in set(folds):
        model = NaiveBayes(smoothing=_SMOOTHING).fit(vectors.where(f"fold != {fold}"))
        # The model numbers the topics that it was shown, which need not be all of them.
        shown = sorted({label for label, its_fold in zip(labels, folds, strict=True) if its_fold != fold})
        predicted = model.transform(vectors.where(f"fold = {fold}")).select("label", "prediction").collect()
        pairs += [(label, shown[int(prediction)]) for label, prediction in predicted]
    return classification_scores(pairs)


def _cluster(vectors: DataFrame, topics: int) -> Scores:
    """By cosine: by Euclidean distance, k-means spends its clusters on a few odd pages, and the result is luck."""
    has_direction = F.exists(F.unwrap_udt("features")["values"], lambda weight: weight > 0)
    # Pages without any weighted term have no cosine, and make a cluster of their own.
    pairs = [(row.label, -1) for row in vectors.where(~has_direction).select("label").collect()]
    placed = vectors.where(has_direction).localCheckpoint()
    if not placed.isEmpty():
        models = [KMeans(k=topics, distanceMeasure="cosine", seed=seed).fit(placed) for seed in range(KMEANS_STARTS)]
        tightest = min(models, key=lambda model: model.summary.trainingCost)
        pairs += [(row[0], row[1]) for row in tightest.transform(placed).select("label", "prediction").collect()]
    return clustering_scores(pairs)


def _vectors(spark: SparkSession, texts: pa.Array, **columns: Any) -> DataFrame:
    """TF-IDF vectors of length 1, as `features`."""
    # Models are dense, so they get no more features than it takes to make collisions rare.
    features = min(_MOST_FEATURES, 8 << len(texts.flatten().unique()).bit_length())
    counts = HashingTF(inputCol="terms", outputCol="counts", numFeatures=features)
    # A term of one page says nothing about any other, and would only push them all apart.
    weights = IDF(inputCol="counts", outputCol="weights", minDocFreq=2)
    rows = _rows(spark, texts, **columns)
    model = Pipeline(stages=[counts, weights, Normalizer(inputCol="weights", outputCol="features")]).fit(rows)
    return model.transform(rows).select("features", *columns).localCheckpoint()


def _rows(spark: SparkSession, texts: pa.Array, **columns: Any) -> DataFrame:
    table = pa.table({"id": range(len(texts)), "terms": texts, **columns})
    # Spark 3.5 takes no Arrow table.
    rows = spark.createDataFrame(table.to_pylist(), from_arrow_schema(table.schema), verifySchema=False)
    # k-means draws its first centres partition by partition, so those must not depend on the cluster's size.
    partitions = 1 + len(texts) // _PAGES_PER_PARTITION
    return rows.repartition(partitions, "id").sortWithinPartitions("id").localCheckpoint()


def _terms(pages: Sequence[ScoredPage], version: str) -> pa.Array:
    return pa.array([terms(getattr(page, version)) for page in pages], _TERMS)


def _rounded(scores: Scores) -> Scores:
    return {name: round(value, DIGITS) for name, value in scores.items()}
