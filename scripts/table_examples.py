"""The examples that the table models learn from: candidates of labelled pages, each with its measures and verdict."""

import csv
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.parquet as pq
import xxhash
from table_scores import MATCH, Answer, RightTable, cell_f1

from denoise.config import Config, Tables
from denoise.crawl.captures import Fetch, record_of_fetch
from denoise.crawl.records import Capture
from denoise.page.page import Page
from denoise.page.urls import host_of
from denoise.pipeline.examine import examine
from denoise.pipeline.learn import with_profiles
from denoise.pipeline.resources import Resources
from denoise.tables.choice.regularity import Grid
from denoise.tables.find import read_data
from denoise.tables.meaning.columns import describe_columns
from denoise.tables.meaning.sensor import sensor_measures
from denoise.tables.standing import Standing
from denoise.tables.survey import Survey
from denoise.tables.table import Draft, LostTable, Place

LABELS = Path(__file__).parent / "labels"
CONFIG = Config()
# Enough of a site's pages to tell what it repeats.
_PAGES_OF_SITE = 6
# The markups of written tables: the holder, a row, its first cell and each other one.
_TABLE = ("table", "<tr>{}</tr>", "<td>{}</td>", "<td>{}</td>")
_DEFINITIONS = ("dl", "{}", "<dt>{}</dt>", "<dd>{}</dd>")
_PLAIN = [
    ("ul", "<li>{}</li>", "<span>{}</span>", "<span>{}</span>"),
    ("div", "<div>{}</div>", "<div>{}</div>", "<div>{}</div>"),
    ("div", "<div><img src=a.png>{}</div>", "<h4>{}</h4>", "<p>{}</p>"),
]
# Links make a list of teasers, unless it gives readings.
_LINKED = [
    ("ul", "<li>{}</li>", "<a href=/a>{}</a>", "<span>{}</span>"),
    ("ul", "<li><a href=/a>{}</a></li>", "<div>{}</div>", "<div>{}</div>"),
]


class LabelledPage(NamedTuple):
    capture: Capture
    # Pages of one group are never on both sides of a fold.
    group: str
    # As labels/tables.tsv names it.
    url: str = ""
    answer: Answer = Answer([], is_complete=False, is_whole_page=True)


@dataclass(frozen=True)
class Example:
    group: str
    # The chance that it is data, or sensor data. None if it has no label.
    verdict: float | None
    measures: Mapping[str, float]


class Examples(NamedTuple):
    candidates: list[Example]
    # Candidates that give no rows have only the measures of their markup.
    unreadable: list[Example]
    sensor: list[Example]


def key_of(rows: Grid) -> str:
    """Names a candidate by its letters and digits, however they are cut into cells."""
    return xxhash.xxh3_64_hexdigest("".join(filter(str.isalnum, "".join(map("".join, rows)))).encode())[:10]


def read_verdicts() -> dict[tuple[str, str], str]:
    with (LABELS / "tables.tsv").open(encoding="utf-8") as file:
        return {(row["url"], row["key"]): row["verdict"] for row in csv.DictReader(file, delimiter="\t")}


def read_answered(path: Path) -> list[LabelledPage]:
    pages = []
    for row in pq.read_table(path).to_pylist():
        tables = [RightTable(*map(table.get, RightTable._fields)) for table in json.loads(row["tables"])]
        answer = Answer(tables, row["complete"], is_whole_page=not row["id"].startswith("w_"))
        # The URLs of these pages are made of their ids, which give away what they are about.
        url = f"http://{xxhash.xxh32_intdigest(row['id'].encode())}.test/"
        pages.append(LabelledPage(_capture(row | {"url": url}), row["group"], row["url"], answer))
    return pages


def read_others(paths: Sequence[Path], urls: set[str], answered: Sequence[LabelledPage]) -> list[LabelledPage]:
    """The pages with these URLs, and a few more of their sites. A site joins the group of its answered page, if any."""
    hosts, group_of_body = set(map(host_of, urls)), {page.capture.body: page.group for page in answered}
    captures: dict[str, Capture] = {}
    groups: dict[str, str] = {}
    seen: Counter[str] = Counter()
    for batch in (batch for path in paths for batch in pq.ParquetFile(path).iter_batches(64)):
        for row in batch.select(["url", "html", "content_type"]).to_pylist():
            seen[host := host_of(row["url"])] += 1
            if row["html"] in group_of_body:
                groups[host] = group_of_body[row["html"]]
            if host in hosts and (row["url"] in urls or seen[host] <= _PAGES_OF_SITE):
                captures.setdefault(row["url"], _capture(row))
    return [LabelledPage(each, groups.get(host_of(url), host_of(url)), url) for url, each in captures.items()]


def written_pages() -> Iterator[LabelledPage]:
    lines = (LABELS / "written_tables.txt").read_text("utf-8").splitlines()
    for number, line in enumerate(line for line in lines if not line.startswith("#")):
        verdict, heading, text, *others = line.split(" ; ")
        rows = [row.split("|") for row in text.split(" // ")]
        header_rows = int(len(rows[0]) != 2)
        menu = "".join(f"<li><a href=/>{item}</a>" for items in others for item in items.split("|"))
        right = [] if verdict == "not_data" else [RightTable("table", rows, header_rows, verdict == "sensor")]
        answer = Answer(right, is_complete=True, is_whole_page=True)
        markups = _PLAIN + _LINKED * (verdict == "sensor") + [_DEFINITIONS] * (not header_rows)
        for variant, markup in enumerate([_TABLE, markups[number % len(markups)]]):
            html = f"<title>{heading}</title><h1>{heading}</h1>{_marked_up(rows, markup)}<nav><ul>{menu}</ul></nav>"
            capture = Capture(f"http://{number}-{variant}.example/", html.encode(), "text/html; charset=utf-8")
            yield LabelledPage(capture, f"written {number // 3}", answer=answer)


def _marked_up(rows: Grid, markup: tuple[str, str, str, str]) -> str:
    holder, row, first, other = markup
    lines = [row.format(first.format(cells[0]) + "".join(map(other.format, cells[1:]))) for cells in rows]
    if len(rows[0]) != 2:
        lines[0] = lines[0].replace("td>", "th>")
    return f"<{holder}>{''.join(lines)}</{holder}>"


def _capture(row: dict[str, Any]) -> Capture:
    fetch = Fetch("", 0, row["url"], None, row["content_type"], row["html"], len(row["html"]), presume_html=True)
    record = record_of_fetch(fetch, CONFIG)
    return record if isinstance(record, Capture) else Capture(row["url"], b"")


def judged_pages(captures: Sequence[Capture]) -> Iterator[tuple[Page, Standing]]:
    """Pages, with their leaves scored as a run over these pages would score them."""
    # The shipped table models may read measures that are gone.
    resources = Resources.load(Config(tables=Tables(enabled=False)))
    for pending in with_profiles([capture for capture in captures if capture.body], resources):
        examined = examine(pending)
        yield examined.page, Standing(examined.judgement.kept, examined.judgement.site.is_template)


def collect(pages: Sequence[LabelledPage], verdicts: Mapping[tuple[str, str], str]) -> Examples:
    examples, by_url = Examples([], [], []), {page.capture.url: page for page in pages}

    def verdict_of(page: LabelledPage, draft: Draft) -> str | None:
        for right in page.answer.tables:
            if cell_f1(right.rows, draft.rows) >= MATCH:
                return "sensor" if right.sensor else "data"
        return "not_data" if page.answer.is_complete else verdicts.get((page.url, key_of(draft.rows)))

    def add_sensor(page: LabelledPage, verdict: str | None, draft: Draft, place: Place) -> None:
        signs = sensor_measures(draft, place, describe_columns(draft.rows, draft.header_rows))
        if signs and verdict in ("sensor", "data") and page.answer.is_whole_page:
            examples.sensor.append(Example(page.group, verdict == "sensor", signs))

    for page in pages:
        for sighting in read_data(page.capture, CONFIG.tables) if page.capture.kind != "html" else ():
            if not isinstance(sighting, LostTable):
                add_sensor(page, verdict_of(page, sighting[0]), *sighting)
    for parsed, standing in judged_pages([page.capture for page in pages if page.capture.kind == "html"]):
        survey, page = Survey(parsed, standing, CONFIG.tables), by_url[parsed.capture.url]
        for candidate, measures in zip(survey.candidates, survey.measures, strict=True):
            if (draft := survey.read(candidate)) is None:
                examples.unreadable.append(Example(page.group, False, measures))
                continue
            verdict = verdict_of(page, draft)
            is_data = None if verdict is None else verdict != "not_data"
            examples.candidates.append(Example(page.group, is_data, survey.all_measures(candidate, measures, draft)))
            if is_data:
                add_sensor(page, verdict, draft, survey.place(candidate))
        for _, sighting in survey.preformatted():
            if not isinstance(sighting, LostTable):
                add_sensor(page, verdict_of(page, sighting[0]), *sighting)
    return examples
