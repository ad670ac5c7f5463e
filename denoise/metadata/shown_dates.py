"""The dates in a page's byline, each with what its label or markup says happened then."""

import re
from collections.abc import Iterator
from datetime import date
from enum import Enum, auto
from typing import NamedTuple

from denoise.metadata.byline import ABOUT_THE_POST, Byline
from denoise.metadata.calendars import in_gregorian
from denoise.metadata.dates import FIRST_YEAR, Locale, find_dates, parse_stamp
from denoise.metadata.names import after_label
from denoise.page.nodes import Node


class Event(Enum):
    PUBLISHED = auto()
    MODIFIED = auto()
    # "Stand: 3.5.2024" is the day of the last change, and on many German pages the only date.
    AS_OF = auto()
    OTHER = auto()
    UNSTATED = auto()


class ShownDate(NamedTuple):
    day: date
    event: Event
    line: int


_LABEL = re.compile(
    r"(?P<MODIFIED>updat(?!es)|modifi|edited(?! by)|revis|reviewed(?! by)|last (?:chang|edit)"
    r"|aktuali|geändert|änderung|bearbeitet|überarbeitet"
    r"|mise? à jour|actualiza|atualiza|aggiorna|bijgewerkt|обновл|изменен|ενημ"
    r"|更新|修改|编辑于|異動|수정|تحديث|روزرسانی|עודכן|อัปเดต|แก้ไข|ปรับปรุง|अपडेट|cập nhật)"
    r"|(?P<OTHER>joined|join date|regist(?!rieren|er\b)|since|until|expire|deadline|today|accepted|received"
    r"|retrieved|accessed"
    r"|effective|valid|version|copyright|last post|\bborn|letzte[r ]+(?:beitrag|antwort)|\bseit\b|\bbis\b|\bab\b|heute"
    r"|termin\b|beginn|anmeldungsdatum|angemeldet|(?:urteil|beschluss) v"
    r"|abgerufen|inscri|регистр|сегодня|注册|建立|截止|今天|生效|实施)"
    r"|(?P<AS_OF>\bstand\b)"
    r"|(?P<PUBLISHED>publi(?:sh|é|ca[dt]|z|k|ce)|posted|started|written|submitted|created(?! using)|veröffentlich"
    r"|erstellt|erschien|abgelegt|(?:presse|medien)(?:mitteilung|meldung|information)|mise? en ligne"
    r"|geschrieben|verfasst|gepostet|eingestellt|geplaatst|dodan|utworz|публик|δημοσ"
    r"|[发發][布佈表稿帖]|投稿|公開|掲載|입력|등록|نشر|انتشار|פורסם|เผยแพร่|प्रकाशित|ngày đăng)"
)
_LABEL_REACH = 36
_DIGIT = re.compile(r"\d")
_TIME_ATTRIBUTES = ("datetime", "content", "data-date", "data-time", "data-timestamp", "title")
_MARKS_PUBLISHED = re.compile(r"[pP]ublished|pubdate|[cC]reated|entry-date|dc:date")
_MARKS_MODIFIED = re.compile(r"[uU]pdated|[mM]odified")
_NOT_A_SENTENCE = 60
# "Berlin, 21.03.2023 – The …" and "LEEDS, March 21, 2023 /Wire/ -- The …", unlike "On 21 March 2023, the …".
_BEFORE_DATELINE = re.compile(
    r"[(\[]?(?:[^\W\d_][\w ./()-]{1,30}(?:, (?:den )?| ?\(| [-–—] |[.)] )){0,2}|\w+(?:mitteilung|meldung) vom "
)
_AFTER_DATELINE = re.compile(r"[\].:]| ?[-–—|/()]| [A-ZÄÖÜ]")
_NEXT_FIELD = re.compile(r" \w.*[|·•]")


def written_dates(byline: Byline, stretch: range, locale: Locale) -> list[ShownDate]:
    """The dates that these lines spell out."""
    text = in_gregorian(byline.text(stretch), locale.language)
    dates, last_end = [], 0
    for day, start, end in find_dates(text, locale):
        line = stretch.start + text.count("\n", 0, start)
        line_start = text.rfind("\n", 0, start) + 1
        event = _event_of(text[last_end:start])
        last_end = end
        own = byline.lines.texts[line]
        if event is Event.UNSTATED and ABOUT_THE_POST.match(own):
            event = Event.PUBLISHED
        if (event is not Event.UNSTATED or not _is_in_sentence(own, text[line_start:start])) and byline.is_own(line):
            dates.append(ShownDate(day, event, line))
    return dates


def datelines(byline: Byline, locale: Locale) -> Iterator[ShownDate]:
    """A date that opens one of the first paragraphs, or that closes the last in brackets."""
    texts = byline.lines.texts
    for line in byline.prose[:3]:
        text = in_gregorian(texts[line][:80], locale.language)
        for day, start, end in find_dates(text, locale):
            is_apart = _BEFORE_DATELINE.fullmatch(text, 0, start) and _AFTER_DATELINE.match(text, end)
            if is_apart and byline.is_own(line):
                yield ShownDate(day, Event.UNSTATED, line)
    for line in byline.prose[-1:]:
        text = texts[line][-40:]
        yield from (
            ShownDate(day, Event.UNSTATED, line) for day, _, end in find_dates(text, locale) if text[end:] == ")"
        )


def marked_dates(byline: Byline, nodes: list[Node], locale: Locale) -> Iterator[ShownDate]:
    """The dates in the attributes of these nodes, whose text may be only "Tuesday" or "2 hours ago"."""
    lines = byline.lines
    for node in nodes:
        day = _date_in_attributes(node, locale)
        if day and byline.is_own(line := lines.line_of(node), node):
            shown = "".join(lines.texts_in(node)[:1])
            before = "\n".join(lines.texts[max(line - 1, 0) : line + 1])
            event = _event_of(before[: max(before.rfind(shown), 0)] + _DIGIT.split(shown, 1)[0]) if shown else None
            if event in (None, Event.UNSTATED):
                markup = node.start_tag()
                is_published, is_modified = _MARKS_PUBLISHED.search(markup), _MARKS_MODIFIED.search(markup)
                event = Event.PUBLISHED if is_published else Event.MODIFIED if is_modified else Event.UNSTATED
            yield ShownDate(day, event, line)


def _is_in_sentence(line: str, before: str) -> bool:
    """A long byline has a credit, or signs between its fields."""
    is_long = len(before) > _NOT_A_SENTENCE or (len(line) > _NOT_A_SENTENCE and line.endswith((".", "。")))
    return is_long and not before.rstrip().endswith(("|", "·", "•")) and after_label(before[:20]) is None


def _date_in_attributes(node: Node, locale: Locale) -> date | None:
    for name in _TIME_ATTRIBUTES:
        value = node.get(name)
        if 8 <= len(value) <= 60 and (day := parse_stamp(value, locale)) and day.year >= FIRST_YEAR:
            return day
    return None


def _event_of(lead: str) -> Event:
    """What the last label before a date says. It may have a short line of its own."""
    *earlier, own = lead.rsplit("\n", 2)
    if len(own) <= 12 and earlier and len(earlier[-1]) <= 24 and not _DIGIT.search(earlier[-1]):
        own = f"{earlier[-1]} {own}"
    labels = [*_LABEL.finditer(own.lower())]
    if not labels:
        return Event.UNSTATED
    event = Event[str(labels[-1].lastgroup)]
    # "Posted in Gardens, Rivers and Weather on" reaches further than other labels.
    between = own[labels[-1].end() :]
    is_near = len(between) <= _LABEL_REACH and not _NEXT_FIELD.search(between)
    return event if event is Event.PUBLISHED or is_near else Event.UNSTATED
