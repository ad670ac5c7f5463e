"""The names inside a run's folder, and the version of what it stores."""

from collections.abc import Mapping
from typing import Any

# Raise this when profiles, outlines, the index or the corpus change, and extend store/migration.py: stored runs must
# keep opening.
FORMAT = 3

SUCCESS = "_SUCCESS"
WORK = "_work"
REPORT = "report.json"
REPORT_PAGE = "report.html"
PROFILES = "profiles/sites"
SAMPLES = "profiles/samples"
CORPUS = "corpus"
FORMAT_FILE = "profiles/_format.json"
# What the next night reads.
MEMORY = ("index", "gone", PROFILES, SAMPLES, CORPUS)
RESULTS = (
    *("documents", "tables", "readings", "sections", "leaves", "rejects", "changes", "sites"),
    *("profiles", "index", "gone", CORPUS, REPORT, REPORT_PAGE),
)


def format_record(run_id: str, keyword_settings: Mapping[str, str], files: Mapping[str, int]) -> dict[str, Any]:
    """The content of FORMAT_FILE. `files` has the size of each file of MEMORY."""
    return {"format": FORMAT, "run_id": run_id, "settings": dict(keyword_settings), "files": dict(files)}


def segmentation_of(keyword_settings: Mapping[str, str]) -> str:
    return f"{keyword_settings['keywords.segmenter']} {keyword_settings['keywords.dictionary']}"


def is_data_file(name: str) -> bool:
    return name.endswith(".parquet") and "/." not in name
