"""The sample's pages. Each site in sites/ has its words in a TOML file and its template in an HTML file."""

import math
import random
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_SITES = ("ledger", "ribao", "gauges", "growers", "chapu", "digest")
_LAST_DAY = date(2026, 12, 30)

Entry = dict[str, Any]


@dataclass(frozen=True)
class SamplePage:
    url: str
    html: bytes
    content_type: str
    # The main content, a block to a line.
    gold: str
    site: str
    topic: str
    fetched_at: datetime


def sample_pages() -> list[SamplePage]:
    templates = Environment(loader=PackageLoader(__package__, "sites"), autoescape=True, undefined=StrictUndefined)
    sites = {name: tomllib.loads((files(__package__) / "sites" / f"{name}.toml").read_text("utf-8")) for name in _SITES}
    originals = {entry["path"]: entry for site in sites.values() for entry in site["page"]}
    pages = []
    for name, site in sites.items():
        entries = [
            _complete(originals.get(entry.get("repost"), {}) | entry, _LAST_DAY - timedelta(days=2 * age))
            for age, entry in enumerate(site["page"])
        ]
        for entry in entries + [_section(topic, entries) for topic in site.get("sections", ())]:
            chance = random.Random(entry["path"])
            others = [other for other in entries if other is not entry]
            chance.shuffle(others)
            html = templates.get_template(f"{name}.html").render(
                page=entry, others=others, views=chance.randint(90, 999)
            )
            pages.append(
                SamplePage(
                    url=f"https://{site['host']}{entry['path']}",
                    html=html.encode(site["charset"]),
                    content_type=f"text/html; charset={site['charset']}",
                    gold="\n".join([entry["title"], *_lines(entry["blocks"])]),
                    site=site["host"].removeprefix("www."),
                    topic=entry["topic"],
                    # A repost is met after its original.
                    fetched_at=datetime(2027, 1, 1, 3 if "repost" in entry else 2, tzinfo=UTC),
                )
            )
    return pages


def _complete(entry: Entry, day: date) -> Entry:
    blocks = [_block(text) for text in entry["text"].strip().split("\n\n")]
    if "level" in entry:
        blocks.append(("table", _readings(entry["level"], entry["path"])))
    return {**entry, "blocks": blocks, "date": day}


def _section(topic: str, entries: list[Entry]) -> Entry:
    """An index page, which quotes the opening of each of its stories."""
    stories = [entry for entry in entries if entry["topic"] == topic]
    blocks = [block for story in stories for block in (("heading", story["title"]), story["blocks"][0])]
    return {
        "path": f"/{topic}/",
        "topic": topic,
        "title": f"{topic.title()} news",
        "blocks": blocks,
        "stories": stories,
    }


def _block(text: str) -> tuple[str, Any]:
    """Texts are written with three of Markdown's marks: for a heading, a list and a table."""
    if text.startswith("## "):
        return "heading", text[3:]
    if text.startswith("- "):
        return "list", [line[2:] for line in text.splitlines()]
    if text.startswith("| "):
        return "table", [line[2:].split(" | ") for line in text.splitlines()]
    return "paragraph", text.replace("\n", " ")


def _readings(level: float, seed: str) -> list[list[str]]:
    chance = random.Random(seed)
    rows = [["Time (UTC)", "Level (m)", "Flow (m³/s)", "Water temperature (°C)", "Rainfall (mm)"]]
    for hour in range(0, 24, 2):
        rain = max(chance.gauss(0.2, 0.8), 0)
        level += 0.03 * rain - 0.008
        temperature = 5 + level + math.sin((hour - 9) / 24 * math.tau)
        flow = 6.5 * level**1.7
        rows.append([f"{_LAST_DAY} {hour:02}:00", f"{level:.2f}", f"{flow:.1f}", f"{temperature:.1f}", f"{rain:.1f}"])
    return rows


def _lines(blocks: list[tuple[str, Any]]) -> Iterator[str]:
    for kind, content in blocks:
        if kind == "table":
            yield from ("\t".join(row) for row in content)
        elif kind == "list":
            yield from content
        else:
            yield content
