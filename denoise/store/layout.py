"""The names inside a run's folder, and the version of what it stores."""

from collections.abc import Mapping
from typing import Any

from denoise.errors import UsageError

# Raise this when profiles, outlines or the index change, and migrate the older format: stored runs must keep opening.
FORMAT = 1

SUCCESS = "_SUCCESS"
WORK = "_work"
REPORT = "report.json"
REPORT_PAGE = "report.html"
SITES = "profiles/sites"
SAMPLES = "profiles/samples"
FORMAT_FILE = "profiles/_format.json"
RESULTS = ("documents", "tables", "leaves", "rejects", "profiles", "index", REPORT, REPORT_PAGE)


def format_record(profile_settings: Mapping[str, str]) -> dict[str, Any]:
    """The content of FORMAT_FILE."""
    return {"format": FORMAT, "settings": dict(profile_settings)}


def require_format(uri: str, stored: Mapping[str, Any], profile_settings: Mapping[str, str]) -> None:
    """Refuse profiles of another format, and profiles learned under other settings."""
    if stored["format"] != FORMAT:
        raise UsageError(
            f"the profiles in {uri} have format {stored['format']}, and this version of denoise reads format {FORMAT}; "
            "learn them again with a run that has no --previous"
        )
    differences = [
        f"{name} was {stored['settings'].get(name)!r} and is now {value!r}"
        for name, value in profile_settings.items()
        if stored["settings"].get(name) != value
    ]
    if differences:
        raise UsageError(
            f"the profiles in {uri} were learned with other settings: {', '.join(differences)}; "
            "restore the settings, or learn the profiles again with a run that has no --previous"
        )
