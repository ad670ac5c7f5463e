"""The data tables of a batch of pages, or of an XML or plain-text capture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from w3lib.encoding import html_to_unicode

from denoise.arrays import Floats
from denoise.config import Tables
from denoise.crawl.records import Capture
from denoise.page.batch import PageBatch
from denoise.tables.allowance import Allowance, TooLargeError
from denoise.tables.forms.text import text_tables
from denoise.tables.forms.xml import xml_tables
from denoise.tables.meaning.columns import Column, describe_columns, read_columns
from denoise.tables.meaning.sensor import may_be_readings, sensor_measures
from denoise.tables.models import TableModels, shipped_models
from denoise.tables.standing import Standing
from denoise.tables.survey import Survey
from denoise.tables.table import Draft, LostTable, Place, Sighting, Table

# Chances of being data: by its markup, for a candidate to be read; and with its cells, for it to be written.
WORTH_READING, WORTH_READING_IF_DECLARED = 0.11, 0.08
IS_DATA = 0.35
_BEYOND_DOUBT = 0.8
# From this chance by its markup, a candidate's cells are not measured.
_PLAINLY_DATA = 0.9


@dataclass
class Findings:
    """What became of a capture's tables, in document order."""

    tables: list[Table] = field(default_factory=list)
    template: list[Table] = field(default_factory=list)
    lost: list[LostTable] = field(default_factory=list)
    # How many <table> elements were judged to be layout, menus or the like.
    not_data: int = 0


class Judged(NamedTuple):
    number: int
    chance: float
    sighting: Sighting


def tables_of_data(capture: Capture, settings: Tables, models: TableModels | None = None) -> Findings:
    findings = Findings()
    if settings.enabled:
        _describe([(findings, sighting) for sighting in read_data(capture, settings)], models or shipped_models())
    return findings


def read_data(capture: Capture, settings: Tables) -> list[Sighting]:
    text, allowance = html_to_unicode(capture.content_type, capture.body)[1], Allowance(settings, len(capture.body))
    read = xml_tables if capture.kind == "xml" else text_tables
    return read(text, Place("text", context=capture.url), allowance)


def tables_of_pages(
    batch: PageBatch, standing: Standing, settings: Tables, models: TableModels | None = None
) -> list[Findings]:
    pages = [Findings() for _ in batch.captures]
    if settings.enabled:
        survey, models = Survey(batch, standing, settings), models or shipped_models()
        found = list(_in_markup(survey, models, pages))
        found += [(tag, page, each) for tag, page, sightings in survey.preformatted() for each in sightings]
        found.sort(key=itemgetter(0))
        _describe([(pages[page], sighting) for _, page, sighting in found], models)
        for findings, bounds in zip(pages, pairwise(batch.leaves.page_bounds.tolist()), strict=True):
            tables, findings.tables = findings.tables, []
            for table in tables:
                is_template = standing.of_page(slice(*bounds)).is_template(table.first_leaf, table.end_leaf)
                (findings.template if is_template else findings.tables).append(table)
    return pages


def _in_markup(survey: Survey, models: TableModels, pages: list[Findings]) -> Iterator[tuple[int, int, Sighting]]:
    """Tables with their first tags and pages. Within a table, only a <table> is read again."""
    candidates, is_table = survey.candidates, survey.measures["is_table"]
    chance = models.screen.chances(survey.measures)
    # Template is read only to be counted and explained, so only where it is likely to be data.
    is_template = survey.is_repeated & (survey.measures["kept"] == 0)
    is_declared = is_table | survey.measures["is_definitions"]
    to_read = chance >= np.select([is_template, is_declared], [IS_DATA, WORTH_READING_IF_DECLARED], WORTH_READING)
    is_written = np.zeros(len(candidates), bool)
    taken = np.zeros(len(survey.source.markup.start), bool)

    def is_free(number: int) -> bool:
        return bool(is_table[number]) or not taken[candidates.start[number] : candidates.end[number]].any()

    def precedence(judged: Judged) -> tuple[bool, int]:
        """Of candidates that overlap the longest wins, unless it is in doubt and another is not."""
        return judged.chance < _BEYOND_DOUBT, int(candidates.start[judged.number] - candidates.end[judged.number])

    for group in (is_table, ~is_table):
        numbers = filter(is_free, (to_read & group).nonzero()[0].tolist())
        for number, _, sighting in sorted(_judged(survey, numbers, chance, models), key=precedence):
            if is_free(number):
                taken[candidates.start[number] : candidates.end[number]] = is_written[number] = True
                yield int(candidates.start[number]), survey.page[number], sighting
    for number in (is_table & ~is_written).nonzero()[0].tolist():
        pages[survey.page[number]].not_data += 1


def _judged(survey: Survey, numbers: Iterator[int], screened: Floats, models: TableModels) -> Iterator[Judged]:
    """Those of these candidates that prove to be data, or too large."""
    drafts: dict[int, Draft] = {}
    for number in numbers:
        try:
            if not survey.allowances[survey.page[number]].is_used_up and (draft := survey.read(number)):
                drafts[number] = draft
        except TooLargeError as error:
            yield Judged(number, 1.0, LostTable.too_large(survey.place(number).path, error))
    chances = {number: float(screened[number]) for number in drafts}
    doubted = [number for number in drafts if chances[number] < _PLAINLY_DATA]
    measures = [survey.all_measures(number, drafts[number]) for number in doubted]
    chances.update(zip(doubted, models.data.chances_of_rows(measures).tolist(), strict=True))
    for number, chance in chances.items():
        if chance >= IS_DATA:
            yield Judged(number, chance, (drafts[number], survey.place(number)))


def _describe(sightings: Sequence[tuple[Findings, Sighting]], models: TableModels) -> None:
    """Add each to its findings: a table gets its columns and its sensor score."""
    described: list[tuple[Findings, Draft, Place, list[Column]]] = []
    measures = {}
    for findings, sighting in sightings:
        if isinstance(sighting, LostTable):
            findings.lost.append(sighting)
            continue
        draft, place = sighting
        values = read_columns(draft.rows[draft.header_rows :])
        columns = describe_columns(draft.rows[: draft.header_rows], values)
        if may_be_readings(draft):
            measures[len(described)] = sensor_measures(draft, place, columns, values)
        described.append((findings, draft, place, columns))
    scores = dict(zip(measures, models.sensor.chances_of_rows(list(measures.values())).tolist(), strict=True))
    for number, (findings, draft, place, columns) in enumerate(described):
        findings.tables.append(Table.of(draft, place, columns, scores.get(number, 0.0)))
