"""The rule for one URL: a table of cases, and what holds for any history."""

from datetime import UTC, datetime, timedelta

import pytest
import xxhash
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from denoise.config import Config, Feed, Output
from denoise.crawl.robots import ALWAYS
from denoise.history.advance import advance
from denoise.history.sightings import Event, Sighting, event_of
from denoise.history.site_night import SiteNight
from denoise.history.state import FORGOTTEN, Version
from denoise.history.takedowns import Takedowns

URL = "https://a.example/新闻/1"
START = datetime(2026, 1, 1, tzinfo=UTC)


def sighting(day, status=None, page_type=None, page=None, moved_to=None, **more):
    event = event_of(URL, status, page_type, moved_to, bool(page and page.is_cut))
    time = None if day is None else START + timedelta(days=day, hours=2)
    return Sighting(
        URL, "1", "a.example", event, time, page=page if event == Event.PAGE else None, moved_to=moved_to, **more
    )


def page(day, text="first", chars=1000, page_type="article", robots="", **traits):
    content_hash = xxhash.xxh3_128_hexdigest(text.encode())
    traits = {"markdown_hash": 1, "metadata_hash": 1, "digest": text, "fit": 1.0, "page_chars": chars + 500} | traits
    version = Version(f"{day}", content_hash, page_type=page_type, text_chars=chars, text_key="tonight", **traits)
    return sighting(day, page_type=page_type, page=version, robots=robots)


def cut(day, text="cut", chars=900, **more):
    return page(day, text, chars, is_cut=True, **more)


def notice(day, page_type="not_found", **more):
    return sighting(day, page_type=page_type, **more)


def revisit(day, digest="first", **more):
    return sighting(day, 304, digest=digest, robots="", **more)


class Url:
    """One URL through its nights, with the search index that follows its feed."""

    def __init__(self, config=None):
        self.state, self.served, self.day, self._config = None, None, -1, config or Config()

    def night(self, *sightings, day=None, **site):
        days = [(each.time - START).days for each in sightings if each.time]
        self.day = max([self.day + 0.001, *days]) if day is None else day
        if self.state is None and not sightings:
            return None
        night = SiteNight(START + timedelta(days=self.day + 1), self._config, **site)
        state, change = advance(self.state, list(sightings), night)
        if change:
            assert change.action == "delete" or state.page.text_key, "an upsert has its text"
            self.served = state.page.content_hash if change.action == "upsert" else None
        assert self.served == (state.page.content_hash if state.searchable else None)
        if state.page:
            state = state._replace(page=state.page._replace(text_key="corpus" if state.stored else None))
        self.state = None if state.gone == FORGOTTEN else state
        return change and f"{change.action} {change.reason}"


NEW, TEXT, BACK, GONE = "upsert new", "upsert text", "upsert restored", "delete gone"
NOINDEX, UNAVAILABLE = "delete noindex", "delete unavailable"
# After a first night with a whole page on day 0: each later night's sightings, and the rows that they give.
CASES = {
    "the same page": ([page(1)], [None]),
    "other text": ([page(1, "second")], [TEXT]),
    "another title": ([page(1, metadata_hash=2)], ["upsert metadata"]),
    "another type": ([page(1, page_type="product")], ["upsert metadata"]),
    "another link target": ([page(1, markdown_hash=2)], ["upsert links"]),
    "another price, which the text has too": ([page(1, "second", product_hash=2)], ["upsert product"]),
    "a first comment": ([page(1, comments_hash=2)], ["upsert comments"]),
    "another next page": ([page(1, fields_hash=2)], ["upsert fields"]),
    "a table outside the content": ([page(1, tables_hash=2)], [None]),
    "no text": ([page(1, "", 0, "empty")], ["delete empty"]),
    "404 and 410": ([sighting(1, 404), page(2), sighting(3, 410)], [GONE, BACK, GONE]),
    "451": ([sighting(1, 451)], ["delete withheld"]),
    "a removal notice": ([notice(1)], ["delete not_found"]),
    "JSON in the page's place": ([sighting(1, 200)], ["delete not_a_page"]),
    "a move": ([sighting(1, 301, moved_to="https://a.example/2")], ["delete moved"]),
    "a move to https or www": ([sighting(1, 308, moved_to="https://www.a.example/新闻/1")], ["delete moved"]),
    "a redirect to itself": ([sighting(1, 301, moved_to="https://A.example:443/%e6%96%b0%E9%97%BB/1#top")], [None]),
    "a redirect to a login": ([sighting(1, 301, moved_to="https://a.example/login?next=/1")], [None]),
    "a cut capture": ([cut(1), cut(2, "", 0, page_type="empty"), cut(3, "", 0, page_type="not_found")], [None] * 3),
    "cut for a month": ([cut(1), cut(31), cut(32, "longer"), cut(33, "short", 100)], [None, TEXT, TEXT, None]),
    "cut, though 304s confirm it": ([sighting(29, 304), cut(31)], [None, None]),
    "cut for a month, and much shorter": ([cut(40, chars=200)], [None]),
    "a retry that is not modified": ([[sighting(1, 404), sighting(1.1, 304)]], [None]),
    "a late 404": ([sighting(2, 304), sighting(1, 404)], [None, None]),
    "a late edit, before a 304": ([sighting(2, 304), page(1, "second")], [None, TEXT]),
    "a late edit, before a 404": ([sighting(2, 404), page(1, "second"), sighting(3, 304)], [GONE, None, BACK]),
    "a late edit, before an error": ([sighting(2, 503), page(1, "second")], [None, TEXT]),
    "a late page": ([page(2, "second"), page(1, "third")], [TEXT, None]),
    "no time": ([page(None, "second"), page(-5, "third"), sighting(None, 404)], [TEXT, None, GONE]),
    "304 after a delete": ([sighting(1, 404), sighting(2, 304)], [GONE, BACK]),
    "a revisit after a move": ([sighting(1, 301, moved_to="https://b.example/"), revisit(2)], ["delete moved", BACK]),
    "304 after a soft 404": ([notice(1), sighting(2, 304)], ["delete not_found", None]),
    "304 after a PDF and a 404": (
        [sighting(1, 200), sighting(2, 404), sighting(3, 304)],
        ["delete not_a_page", None, None],
    ),
    "a revisit of the soft 404": ([notice(1), revisit(2, "notice"), revisit(3)], ["delete not_found", None, BACK]),
    "304 when the text is gone": (
        [sighting(1, 404), sighting(40, 404), sighting(41, 304), page(42)],
        [GONE, None, None, BACK],
    ),
    "a revisit of another URL's page": ([revisit(1, "b")._replace(page=page(1, "b").page)], [TEXT]),
    "a revisit of an unknown body": ([sighting(1, 404), revisit(2, "b", refers_to="https://b.example/")], [GONE, None]),
    "noindex in the page": ([page(1, barred_from=ALWAYS), revisit(2), page(3)], [NOINDEX, None, BACK]),
    "noindex in a header": ([page(1, robots="noindex"), sighting(2, 304), revisit(3)], [NOINDEX, None, BACK]),
    "noindex on a 304": ([sighting(1, 304, robots="noindex"), sighting(2, 304)], [NOINDEX, BACK]),
    "noindex on a cut capture": ([cut(1, robots="noindex")], [NOINDEX]),
    "noindex on an error or a wall": (
        [sighting(1, 503, robots="noindex"), notice(2, "blocked", robots="none")],
        [None, None],
    ),
    "unavailable_after, lifted": ([page(1, robots="unavailable_after: 2026-01-09"), page(5), page(9)], [None] * 3),
    "a month of walls": (
        [notice(1, "blocked"), sighting(2, 302), sighting(31, 500), sighting(32, 304)],
        [None, None, UNAVAILABLE, BACK],
    ),
    "two bad nights a month apart": ([sighting(1, 403), [sighting(40, 403), sighting(40.1, 403)]], [None, None]),
    "a good night among the walls": (
        [sighting(1, 403), sighting(2, 403), sighting(3, 304), sighting(40, 403)],
        [None] * 4,
    ),
    "a month of revisits of a wall": (
        [notice(1, "blocked"), revisit(2, "wall"), revisit(31, "wall")],
        [None, None, UNAVAILABLE],
    ),
    "a month of rejects": ([sighting(1), sighting(2), sighting(40)], [None] * 3),
    "a short stranger": ([page(1, "Taihoa", 20, gist=7, fit=0.0)], [None]),
    "a short text in the template": ([page(1, "Sold out", 20, gist=7)], [TEXT]),
}
HOME = "https://a.example/"
# The same, while most of the site gives the like.
CASES_IN_A_COLLAPSE = {
    "404 for a night": ([sighting(1, 404), page(2)], [None, None]),
    "404 for two": ([sighting(1, 404), sighting(2, 404)], [None, GONE]),
    "404 on two nights apart": ([sighting(1, 404), sighting(2, 304), sighting(3, 404)], [None] * 3),
    "the same 404 again, and a retry": ([sighting(1, 404), sighting(1, 404), sighting(1.1, 404)], [None] * 3),
    "404 after another loss": ([page(1, "teaser", 90), sighting(2, 404), sighting(3, 404)], [None, None, GONE]),
    "sent home": ([sighting(1, 301, moved_to=HOME), sighting(2, 301, moved_to=HOME)], [None, "delete moved"]),
    "a parked page that stays": ([notice(1), sighting(2, 304)], [None, "delete not_found"]),
    "gutted": ([page(1, "teaser", 90), page(2, "teaser", 90)], [None, TEXT]),
    "gutted, and not modified": ([page(1, "teaser", 90), sighting(2, 304), page(3, "teaser", 90)], [None, None, TEXT]),
    "cleaned more strictly": ([page(1, "less", 90, page_chars=1500)], [TEXT]),
    "410": ([sighting(1, 410)], [GONE]),
    "451": ([sighting(1, 451)], ["delete withheld"]),
    "noindex": ([page(1, "teaser", 90, barred_from=ALWAYS)], [NOINDEX]),
    "a move of its own": ([sighting(1, 301, moved_to=f"{HOME}?p=7")], ["delete moved"]),
}


def rows_of(nights, **site):
    url = Url()
    assert url.night(page(0)) == NEW
    return [url.night(*(night if isinstance(night, list) else [night]), **site) for night in nights]


@pytest.mark.parametrize("case", CASES)
def test_each_answer_gives_its_row(case):
    nights, expected = CASES[case]
    assert rows_of(nights) == expected


@pytest.mark.parametrize("case", CASES_IN_A_COLLAPSE)
def test_a_loss_along_with_most_of_the_site_waits_for_a_later_night(case):
    nights, expected = CASES_IN_A_COLLAPSE[case]
    assert rows_of(nights, is_collapsing=True) == expected


def test_a_url_without_a_whole_capture_follows_its_cut_ones():
    url = Url()
    assert [url.night(each) for each in (cut(0), cut(1, "more"), cut(2, "less", 100), page(-1))] == [
        NEW,
        TEXT,
        None,
        TEXT,
    ]


def test_deadlines_pass_without_a_sighting():
    url = Url()
    url.night(page(0, robots="unavailable_after: 2026-01-09"))
    assert url.state.due == datetime(2026, 1, 9, tzinfo=UTC)
    assert [url.night(day=day) for day in (6, 7)] == [None, NOINDEX]


def test_an_expired_url_keeps_its_text_for_a_while_and_is_then_forgotten():
    url = Url()
    url.night(page(0))
    assert [url.night(day=365), url.night(day=366), url.night(sighting(367, 503))] == [None, "delete expired", None]
    assert [url.night(sighting(368, 304)), url.night(day=800)] == [BACK, "delete expired"]
    assert (url.night(day=830), url.state) == (None, None)


def test_a_takedown_leaves_nothing_to_restore():
    url = Url()
    url.night(page(0))
    assert url.night(page(1), takedowns=Takedowns.of(["a.example"])) == "delete taken_down"
    assert (url.state.page, url.state.stored) == (None, None)
    assert [url.night(sighting(2, 304)), url.night(page(3))] == [None, NEW]


@pytest.mark.parametrize("config", [Config(output=Output(corpus=False)), Config(feed=Feed(keep_deleted_days=0))])
def test_a_deleted_text_that_is_not_kept_cannot_come_back_without_a_body(config):
    url = Url(config)
    answers = (page(0), sighting(1, 304), sighting(2, 404), sighting(3, 304), page(4))
    assert [url.night(each) for each in answers] == [NEW, None, GONE, None, BACK]


# Answers whose meaning does not depend on what was known when they came.
_PLAIN = [
    *(lambda day, text=text: page(day, text) for text in "abc"),
    lambda day: page(day, "a", markdown_hash=2),
    lambda day: page(day, "", 0, "empty"),
    lambda day: page(day, "a", barred_from=ALWAYS),
    *(lambda day, status=status: sighting(day, status) for status in (200, 304, 304, 404, 410, 451, 503)),
    lambda day: sighting(day, 301, moved_to="https://b.example/1"),
    *(lambda day, kind=kind: notice(day, kind) for kind in ("not_found", "blocked")),
]
_ANY = [
    *_PLAIN,
    *(lambda day, chars=chars: cut(day, f"cut{chars}", chars) for chars in (100, 900)),
    *(lambda day, digest=digest: revisit(day, digest) for digest in "az"),
    lambda day: page(day, "teaser", 50),
    lambda day: page(day, "b", robots="noindex"),
    lambda day: sighting(day, 304, robots="noindex"),
]


def histories(kinds, last_day):
    answers = st.dictionaries(st.integers(0, last_day), st.sampled_from(kinds), min_size=1, max_size=9)
    return answers.map(lambda by_day: [make(day) for day, make in by_day.items()])


def in_nights(draw, sightings):
    nights = [[]]
    for each in draw(st.permutations(sightings)):
        nights[-1].append(each)
        nights += [[]] * draw(st.booleans())
        nights[-1] = list(nights[-1])
    return nights


@settings(max_examples=400, phases=[Phase.generate], report_multiple_bugs=False)
@given(histories(_ANY, 500), st.data())
def test_replaying_the_feed_gives_the_state_and_repeating_a_night_changes_nothing(sightings, data):
    url = Url()
    for night in in_nights(data.draw, sightings):
        is_collapsing = data.draw(st.booleans())
        url.night(*night, is_collapsing=is_collapsing)
        before = url.state and (url.state.gone, url.state.searchable and url.state.stored)
        assert url.night(*night, day=url.day, is_collapsing=is_collapsing) is None
        assert (url.state and (url.state.gone, url.state.searchable and url.state.stored)) == before


@settings(max_examples=400, phases=[Phase.generate], report_multiple_bugs=False)
@given(histories(_PLAIN, 20), st.data())
def test_the_order_of_arrival_does_not_matter(sightings, data):
    at_once, scattered = Url(), Url()
    at_once.night(*sightings)
    for night in in_nights(data.draw, sightings):
        scattered.night(*night)
    assert scattered.served == at_once.served
    assert (scattered.state and scattered.state.gone) == (at_once.state and at_once.state.gone)
