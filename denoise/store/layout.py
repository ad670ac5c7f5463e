"""The names inside a run's folder, and the version of what it stores."""

from collections.abc import Mapping
from typing import Any

from denoise.errors import UsageError

# Raise this when profiles, outlines or the index change, and extend store/migration.py: stored runs must keep opening.
FORMAT = 2

SUCCESS = "_SUCCESS"
WORK = "_work"
REPORT = "report.json"
REPORT_PAGE = "report.html"
PROFILES = "profiles/sites"
SAMPLES = "profiles/samples"
FORMAT_FILE = "profiles/_format.json"
# What the next night reads.
MEMORY = ("index", "gone", PROFILES, SAMPLES)
RESULTS = (
    *("documents", "tables", "readings", "sections", "leaves", "rejects", "changes", "sites"),
    *("profiles", "index", "gone", REPORT, REPORT_PAGE),
)


def format_record(keyword_settings: Mapping[str, str], files: Mapping[str, int]) -> dict[str, Any]:
    """The content of FORMAT_FILE. `files` has the size of each file of MEMORY."""
    return {"format": FORMAT, "settings": dict(keyword_settings), "files": dict(files)}


def segmentation_of(keyword_settings: Mapping[str, str]) -> str:
    return f"{keyword_settings['keywords.segmenter']} {keyword_settings['keywords.dictionary']}"


def require_format(uri: str, stored: Mapping[str, Any]) -> None:
    if stored["format"] not in range(1, FORMAT + 1):
        raise UsageError(
            f"{uri} has format {stored['format']}, and this version of denoise reads formats 1 to {FORMAT}; "
            "use the version that wrote it, or a later one"
        )
