"""The data tables of a page, or of an XML or plain-text capture."""

from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from denoise.config import Tables
from denoise.crawl.records import Capture
from denoise.page.page import Page
from denoise.tables.allowance import Allowance, TooLargeError
from denoise.tables.choice.markup_measures import Measures
from denoise.tables.forms.candidates import Candidate
from denoise.tables.forms.text import text_tables
from denoise.tables.forms.xml import xml_tables
from denoise.tables.meaning.columns import describe_columns
from denoise.tables.meaning.sensor import sensor_measures
from denoise.tables.models import TableModels, shipped_models
from denoise.tables.standing import Standing
from denoise.tables.survey import Survey
from denoise.tables.table import Draft, LostTable, Place, Sighting, Table

# Chances of being data: by its markup, for a candidate to be read; and with its cells, for it to be written.
WORTH_READING = 0.08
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


class _Judged(NamedTuple):
    candidate: Candidate
    chance: float
    # Or why it is too large.
    draft: Draft | TooLargeError


def tables_of_data(capture: Capture, settings: Tables, models: TableModels | None = None) -> Findings:
    findings = Findings()
    for sighting in read_data(capture, settings) if settings.enabled else ():
        if isinstance(sighting, LostTable):
            findings.lost.append(sighting)
        else:
            findings.tables.append(_described(*sighting, models or shipped_models()))
    return findings


def read_data(capture: Capture, settings: Tables) -> list[Sighting]:
    text, allowance = capture.decoded()[1], Allowance(settings, len(capture.body))
    read = xml_tables if capture.kind == "xml" else text_tables
    return read(text, Place("text", context=capture.url), allowance)


def tables_of_page(page: Page, standing: Standing, settings: Tables, models: TableModels | None = None) -> Findings:
    findings = Findings()
    if not settings.enabled:
        return findings
    survey, models = Survey(page, standing, settings), models or shipped_models()
    chosen = _choose(survey, standing, models)
    findings.not_data = sum(each.is_table for each in survey.candidates) - sum(e.candidate.is_table for e in chosen)
    found = survey.preformatted()
    for candidate, _, draft in chosen:
        place = survey.place(candidate)
        sighting = (draft, place) if isinstance(draft, Draft) else LostTable.too_large(place.path, draft)
        found.append((place.first_leaf, sighting))
    for _, sighting in sorted(found, key=itemgetter(0)):
        if isinstance(sighting, LostTable):
            findings.lost.append(sighting)
        else:
            table = _described(*sighting, models)
            is_template = standing.is_template(table.first_leaf, table.end_leaf)
            (findings.template if is_template else findings.tables).append(table)
    return findings


def _choose(survey: Survey, standing: Standing, models: TableModels) -> list[_Judged]:
    """The candidates that hold data. Within a table, only a <table> is read again."""
    is_taken = bytearray(len(survey.page.pieces))

    def is_free(candidate: Candidate) -> bool:
        return candidate.is_table or is_taken.find(True, candidate.first_piece, candidate.end_piece) < 0

    chosen = []
    for is_table in (True, False):
        rivals = [
            judged
            for candidate, measures in zip(survey.candidates, survey.measures, strict=True)
            if candidate.is_table == is_table and is_free(candidate)
            if (judged := _judge(survey, candidate, measures, standing, models))
        ]
        stretches = {(judged.candidate.first_piece, judged.candidate.end_piece) for judged in rivals}
        for judged in sorted(rivals, key=partial(_precedence, stretches)):
            if is_free(judged.candidate):
                first, end = judged.candidate.first_piece, judged.candidate.end_piece
                is_taken[first:end] = b"\1" * (end - first)
                chosen.append(judged)
    return chosen


def _precedence(rivals: set[tuple[int, int]], judged: _Judged) -> tuple[bool, bool, int]:
    """Of candidates that overlap the longest wins, unless it is in doubt or is made of tables."""
    candidate = judged.candidate
    rows = [] if candidate.is_table else candidate.parts
    # Each may stand under a title.
    is_of_tables = any((row.first_piece + title, row.end_piece) in rivals for row in rows for title in (0, 1))
    length = candidate.end_piece - candidate.first_piece
    return judged.chance < _BEYOND_DOUBT, is_of_tables, -length


def _judge(
    survey: Survey, candidate: Candidate, measures: Measures, standing: Standing, models: TableModels
) -> _Judged | None:
    """None unless the candidate proves to be data, or too large."""
    # Template is read only to be counted and explained, so only where it is likely to be data.
    needed = IS_DATA if standing.is_template(candidate.first_leaf, candidate.end_leaf) else WORTH_READING
    if survey.allowance.is_used_up or (chance := models.screen.chance(measures)) < needed:
        return None
    try:
        draft = survey.read(candidate)
    except TooLargeError as error:
        return _Judged(candidate, 1.0, error)
    if draft and chance < _PLAINLY_DATA:
        chance = models.data.chance(survey.all_measures(candidate, measures, draft))
    return _Judged(candidate, chance, draft) if draft and chance >= IS_DATA else None


def _described(draft: Draft, place: Place, models: TableModels) -> Table:
    columns = describe_columns(draft.rows, draft.header_rows)
    signs = sensor_measures(draft, place, columns)
    return Table(
        form=draft.form,
        rows=draft.rows,
        header_rows=draft.header_rows,
        caption=place.caption,
        path=place.path,
        columns=columns,
        regularity_index=draft.choice.regularity_index,
        sensor_score=models.sensor.chance(signs) if signs else 0.0,
        first_leaf=place.first_leaf,
        end_leaf=place.end_leaf,
        tried=draft.choice.tried,
        cells=draft.cells,
    )
