"""What only Spark can see: a whole site, moves, and revisits of other URLs. test_advance.py has one URL's rule."""

import random

import pytest

from denoise.crawl.records import OTHER_FILE
from tests.history.nights import CONFIG, Night, answer, page, story

pytestmark = pytest.mark.spark


def on(site, text, numbers=range(10), **more):
    return [
        page(f"http://{site}/p{n}", text.format(n=n, story=story(f"{site}{n}")), site=site, **more) for n in numbers
    ]


def urls(site, numbers=range(10)):
    return [f"http://{site}/p{n}" for n in numbers]


STATUSES = (OTHER_FILE, 304, 404, 410, 302, 401, 403, 429, 503)
SITES = ("walled", "locked", "shop", "single", "blank", "closed", "down", "parked", "rebuilt", "idle")
FIRST = [
    *(page(str(status), story(status)) for status in STATUSES),
    *(page(name, story(name)) for name in ("same", "edited", "retitled", "barred", "soft", "wall", "loop", "late")),
    *(page(f"{name}/old", story(name)) for name in ("moved", "chain", "slow", "dead")),
    *(page(f"{name}/scraper", story(name), hour=1) for name in ("moved", "chain", "slow")),
    *(row for site in SITES for row in on(site, "{story}")),
    *on("large", "{story}", range(40)),
    *on("sampled", "{story}", range(40)),
    page("revisited", story("revisited"), digest="sha1:a"),
    page("undigested", story("undigested")),
    *on("stations", "The gauge was read at 0{n}:15"),
]
SOLD_OUT = on("shop", "Kua pau tēnei taonga", range(3))
DOWN = [answer(url, 404, site="down") for url in urls("down", range(8))]
SECOND = [
    *(answer(str(status), status) for status in STATUSES),
    page("same", story("same")),
    page("edited", story("other")),
    page("retitled", story("retitled"), title="Now with a title"),
    page("barred", story("barred"), noindex=True),
    page("soft", "", page_type="not_found"),
    page("wall", "", page_type="blocked"),
    answer("loop", 301, moved_to="loop"),
    answer("late", 404, hour=-500),
    answer("moved/old", 301, moved_to="moved/new"),
    page("moved/new", story("moved")),
    answer("chain/old", 308, moved_to="chain/between"),
    page("chain/between", "", page_type="redirect", moved_to="chain/new"),
    page("chain/new", story("chain")),
    answer("slow/old", 301, moved_to="slow/new"),
    answer("dead/old", 301, moved_to="front"),
    page("front", story("front")),
    *on("walled", "Taihoa koa. Tohu 7f3a9{n}c2, http://walled/p{n}", range(12), fit=0.0),
    *on("locked", "Me takiuru koe", fit=0.3),
    *(answer(f"http://locked/{n}.pdf", OTHER_FILE, site="locked") for n in range(30)),
    *SOLD_OUT,
    *on("shop", "{story}", range(3, 10)),
    *on("single", "Taihoa koa", [0], fit=0.0),
    *on("stations", "The river was measured at 1{n}:15"),
    *on("blank", "", page_type="empty"),
    *(answer(url, 410, site="closed") for url in urls("closed")),
    *DOWN,
    *(answer(url, 301, site="parked", moved_to="http://parked/for-sale") for url in urls("parked")),
    *(answer(url, 301, site="rebuilt", moved_to=f"{url}.html") for url in urls("rebuilt")),
    *(answer(url, 404, site="large") for url in urls("large", range(4))),
    *(answer(url, 404, site="sampled") for url in urls("sampled", range(9))),
    answer("alias", 304, digest="sha1:a", refers_to="elsewhere"),
    answer("alias/by-url", 304, digest="sha1:b", refers_to="undigested"),
    page("fresh", story("fresh"), digest="sha1:c"),
    answer("alias/tonight", 304, digest="sha1:c", refers_to="fresh"),
    page("fresh/404", "", page_type="not_found", digest="sha1:d"),
    answer("revisited", 304, digest="sha1:d", refers_to="fresh/404"),
]
THIRD = [
    page("slow/new", story("slow")),
    answer("slow/scraper", 304),
    page("404", story(404)),
    page("barred", story("barred")),
    *on("walled", "{story}"),
    *DOWN[:6],
    answer("http://down/p6", 304, site="down"),
]


@pytest.fixture(scope="module")
def second(spark):
    return Night(spark, SECOND, day=6, previous=Night(spark, FIRST))


@pytest.fixture(scope="module")
def third(spark, second):
    return Night(spark, THIRD, day=12, previous=second)


def test_the_same_content_a_revisit_and_a_failure_give_no_row(second):
    quiet = ["same", "wall", "loop", "late", "304", "302", "401", "403", "429", "503"]
    assert second.actions(*quiet) == [None] * len(quiet)
    assert all(second.index[url].searchable for url in quiet)
    assert second.get("superseded", "wall") == [True]


def test_other_text_or_metadata_is_an_upsert(second):
    assert second.actions("edited", "retitled") == [("upsert", "text"), ("upsert", "metadata")]


def test_a_page_that_is_gone_is_deleted_and_leaves_the_index(second):
    assert second.actions("404", "410", "soft") == [("delete", "gone"), ("delete", "gone"), ("delete", "not_found")]
    assert not {"404", "410", "soft", "moved/old"} & second.index.keys()


def test_a_page_that_has_become_a_file_is_deleted_and_other_files_do_not_count(second):
    assert second.actions(str(OTHER_FILE)) == [("delete", "not_a_page")]
    assert second.sites()["locked"].sightings == 10


def test_a_page_that_gains_noindex_has_changed_and_is_deleted(second):
    assert (second.actions("barred"), second.get("change", "barred")) == ([("delete", "noindex")], ["changed"])


def test_a_page_can_come_back(third):
    assert third.actions("404", "barred") == [("upsert", "restored")] * 2


def test_a_moved_page_stays_the_original_of_its_copies(second, third):
    assert (second.changes["moved/old"].action, second.changes["moved/old"].moved_to) == ("delete", "moved/new")
    for night, name in ((second, "moved"), (second, "chain"), (third, "slow")):
        assert night.index[f"{name}/new"].duplicate_of is None
        assert (night.changes[f"{name}/scraper"].action, night.index[f"{name}/scraper"].duplicate_of) == (
            "relink",
            f"{name}/new",
        )
    assert second.index["moved/new"].first_seen == second.index["same"].first_seen


def test_a_front_page_that_dead_links_lead_to_inherits_nothing(second):
    assert second.index["front"].text_first_seen > second.index["same"].text_first_seen


def test_being_seen_keeps_a_url_from_expiring(third):
    assert third.actions("304", "503", "http://single/p1") == [None, None, ("delete", "expired")]


def test_a_site_that_expires_is_named_though_the_night_has_none_of_it(third):
    idle = third.sites()["idle"]
    assert (idle.problem, idle.expired, idle.pages) == ("expired", 10, 0)


def test_a_wall_in_unknown_words_is_told_by_its_urls_sharing_it(second, third):
    walled = [*urls("walled", range(12)), *urls("locked"), "http://single/p0"]
    assert set(second.get("verdict", *walled)) == {"blocked"}
    assert set(second.actions(*walled)) == set(third.actions(*urls("walled"))) == {None}


def test_a_short_text_that_urls_share_inside_the_template_is_a_document(second):
    assert second.actions(*urls("shop", range(4))) == [("upsert", "text")] * 3 + [None]


def test_a_collapse_is_held_until_a_later_night_sees_the_same(second, third):
    assert set(second.actions(*urls("down"), *urls("parked"), *urls("blank"), *urls("sampled"))) == {None}
    assert third.actions(*urls("down", range(7))) == [("delete", "gone")] * 6 + [None]


def test_moves_to_pages_of_their_own_and_a_few_losses_are_not_held(second):
    assert set(second.actions(*urls("rebuilt"))) == {("delete", "moved")}
    assert set(second.actions(*urls("large", range(4)))) == {("delete", "gone")}


def test_a_revisit_takes_the_body_that_it_refers_to(second):
    for alias, text in (("alias", "revisited"), ("alias/by-url", "undigested"), ("alias/tonight", "fresh")):
        assert second.changes[alias].content_hash == page("", story(text))["content_hash"]
    assert second.actions("revisited") == [("delete", "not_found")]


def test_pages_that_were_always_alike_are_no_wall(second):
    assert set(second.actions(*urls("stations"))) == {("upsert", "text")}


def test_sites_are_named_with_their_problem_and_urls_that_show_it(second):
    sites = second.sites()
    assert {name: row.problem for name, row in sites.items() if row.problem} == {
        "walled": "walled",
        "locked": "walled",
        **dict.fromkeys(("blank", "down", "parked", "sampled"), "held"),
        **dict.fromkeys(("closed", "large"), "mostly deleted"),
    }
    assert (sites["down"].held, sites["down"].delete, sites["closed"].delete) == (8, 0, 10)
    assert set() < set(sites["closed"].examples) <= set(urls("closed"))


class Web:
    """A simple model: what each URL last said, and when it was last seen."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.said, self.seen = {}, {}

    def events(self):
        draw, rows = self.random, []
        for url in draw.sample(range(150), 90):
            family, url = url // 6 * 6, str(url)
            text = story(family + draw.randrange(2), draw.choice((0, 0, 5)))
            kinds = [
                *[page(url, text, title=draw.choice("aab"))] * 5,
                page(url, text, noindex=True),
                page(url, "", page_type=draw.choice(("blocked", "not_found", "empty"))),
                answer(url, draw.choice((404, 503))),
                *[answer(url, 301, moved_to=str(family + draw.randrange(6)))] * 2,
            ]
            rows.append(draw.choice(kinds))
        return rows

    def apply(self, rows, day):
        for row in rows:
            url, time = row["url"], 24 * day + row["hour"]
            settles = row["status"] in (None, 301, 404) and row.get("page_type") != "blocked"
            if settles and row.get("moved_to") != url and time >= self.said.get(url, (time, None))[0]:
                is_live = row.get("page_type") == "article" and not row["noindex"]
                self.said[url] = time, row["content_hash"] if is_live else None
            self.seen[url] = day
        expiry = day - CONFIG.duplicates.expire_days
        self.said = {url: said for url, said in self.said.items() if self.seen[url] >= expiry}

    def live(self):
        return {url: text for url, (_, text) in self.said.items() if text}


def test_replaying_the_changes_of_a_random_history_gives_the_index(spark):
    web, night, replayed = Web(seed=1), None, {}
    one, two, three, four, five = (web.events() for _ in range(5))
    late, repeated = [row | {"hour": -24 * 4} for row in three], [row | {"hour": -24 * 1} for row in four]
    for day, rows in ((0, one), (3, two), (5, late), (9, four), (10, repeated), (16, five)):
        night = Night(spark, rows, day, night)
        web.apply(rows, day)
        for url, change in night.changes.items():
            before, after = replayed.pop(url, None), (change.content_hash, change.duplicate_of)
            assert before != after or change.reason == "metadata"
            if change.action == "upsert":
                assert not night.marks[change.capture_id].superseded
            else:
                assert before
            if change.action != "delete":
                assert change.action == "upsert" or before[0] == after[0]
                replayed[url] = after
        searchable = {url: (row.content_hash, row.duplicate_of) for url, row in night.index.items() if row.searchable}
        assert replayed == searchable
        assert {url: text for url, (text, _) in replayed.items()} == web.live()
        assert all(replayed[original][1] is None for _, original in replayed.values() if original)
        original_of = {text: original or url for url, (text, original) in replayed.items()}
        assert all(original_of[text] == (original or url) for url, (text, original) in replayed.items())
        assert rows is not repeated or not [row for row in night.changes.values() if row.action == "upsert"]
