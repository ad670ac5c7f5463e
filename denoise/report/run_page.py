"""report.html: the page that an operator opens in the morning."""

import json
from collections.abc import Mapping
from typing import Any

from denoise.config import Config
from denoise.config_loading import flatten
from denoise.history.sites import EXPIRED_SHARE, PROBLEMS
from denoise.page_types import CONTENT_TYPES
from denoise.report.pages import render_page

_BARS = 8
_MAX_SETTINGS = 60


def render_report(report: Mapping[str, Any]) -> str:
    """The content of report.json as a page. Every list in it is bounded, so the page does not grow with the crawl."""
    defaults = dict(flatten(Config().model_dump(mode="json")))
    settings = [
        (key, json.dumps(value, ensure_ascii=False), key not in defaults or value != defaults[key])
        for key, value in flatten(report["config"])
    ]
    return render_page(
        "report.html",
        **report,
        problems=PROBLEMS,
        expired_share=EXPIRED_SHARE,
        content_types=CONTENT_TYPES,
        language_bars=_largest(report["languages"]),
        settings=settings[:_MAX_SETTINGS],
        more_settings=len(settings[_MAX_SETTINGS:]),
    )


def _largest(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    ranked = sorted(counts.items(), key=lambda item: -item[1])
    if len(ranked) <= _BARS:
        return ranked
    rest = ranked[_BARS - 1 :]
    return [*ranked[: _BARS - 1], (f"{len(rest)} others", sum(count for _, count in rest))]
