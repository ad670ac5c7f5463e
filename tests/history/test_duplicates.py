import random

import pytest

from denoise.history.duplicates import bands_for
from tests.history.nights import Night, page, story

pytestmark = pytest.mark.spark

FIRST = [
    *(page(f"exact/{name}", story("exact")) for name in "cab"),
    page("near/a", story("near", 4), hour=2),
    page("near/b", story("near"), hour=1),
    page("near/c", story("near", 4), hour=3),
    page("half/a", story("half")),
    page("half/b", story("half", 200)),
    *(page(f"short/{name}", "Closed on Mondays") for name in "ab"),
    *(page(f"empty/{name}", "", page_type="empty") for name in "ab"),
    *(page(f"chain/{step:02}", story("chain", 12 * step)) for step in range(30)),
    page("chain/copy", story("chain", 12 * 29)),
    page("twice", story("newer"), hour=5, offset=0),
    page("twice", story("older"), hour=4, offset=1),
    page("twice/older", story("older"), hour=6),
    page("undated", story("before"), hour=None, offset=0),
    page("undated", story("after"), hour=None, offset=1),
    page("future", story("future"), hour=100_000),
    *(
        page(f"{name}/{role}", story(name), hour)
        for name in ("corrected", "rewritten", "expiring", "quiet")
        for hour, role in enumerate(("original", "copy1", "copy2"))
    ),
    *(page(f"fit/{name}", f"{name} {story('fit')}", site="manual", title=f"{name}.fit") for name in ("GLS", "OLS")),
    page("fit/mirror", f"OLS {story('fit')} mirrored", hour=1, title="OLS.fit"),
    *(
        page(f"shirt/{name}", f"{story('shirt')} {name}", site="shop", title="Shirt", canonical_url=f"http://s/{name}")
        for name in ("blue", "red")
    ),
    page("shirt/red?print", f"{story('shirt')} red", hour=1, site="shop", title="Print"),
    *(page(f"paper/{n}", f"{story('paper')} {n}", site="paper", title="Flood") for n in "12"),
    page("front", story("front")),
    page("scoop", story("scoop"), hour=1),
    page("backfilled", story("recent")),
]
SECOND = [
    page("quiet/a", story("quiet", 3), hour=-500),
    page("corrected/original", story("corrected", 2)),
    page("corrected/copy1", story("corrected")),
    page("rewritten/original", story("other")),
    page("expiring/copy1", story("expiring")),
    page("expiring/copy2", story("expiring")),
    page("front", story("scoop")),
    page("backfilled", story("ancient"), hour=-500),
    page("future", story("present")),
    page("undated", story("later"), hour=-500),
]


@pytest.fixture(scope="module")
def first(spark):
    return Night(spark, FIRST)


@pytest.fixture(scope="module")
def second(spark, first):
    return Night(spark, SECOND, day=5, previous=first)


@pytest.fixture(scope="module")
def third(spark, second):
    return Night(spark, [page("expiring/a", story("expiring")), page("half/a", story("half"))], 12, second)


def test_exact_copies_fetched_together_name_the_smallest_url(first):
    assert first.get("duplicate_of", "exact/a", "exact/b", "exact/c") == [None, "exact/a", "exact/a"]


def test_near_copies_name_the_earliest_capture(first):
    assert first.get("duplicate_of", "near/a", "near/b", "near/c") == ["near/b", None, "near/b"]


def test_texts_that_share_half_are_no_copies(first):
    assert first.get("duplicate_of", "half/a", "half/b") == [None, None]


def test_exact_copies_are_marked_however_short_and_empty_pages_never(first):
    assert first.get("duplicate_of", "short/a", "short/b", "empty/a", "empty/b") == [None, "short/a", None, None]


def test_variants_on_one_site_are_no_copies_of_each_other(first):
    assert first.get("duplicate_of", "fit/GLS", "fit/OLS", "shirt/blue", "shirt/red") == [None] * 4


def test_a_variant_still_has_copies_of_its_own(first):
    assert first.get("duplicate_of", "fit/mirror", "shirt/red?print", "paper/2") == ["fit/OLS", "shirt/red", "paper/1"]


def test_similarity_is_one_for_the_same_text_alone(first):
    original, exact, near = first.get("similarity", "exact/a", "exact/b", "near/a")
    assert (original, exact) == (None, 1)
    assert 0.9 < near < 1


def test_an_original_is_never_a_duplicate(first, second, third):
    for night in (first, second, third):
        originals = {row["duplicate_of"] for row in night.index.values()} - {None}
        assert {night.index[url]["duplicate_of"] for url in originals} == {None}


def test_a_chain_of_edits_does_not_join_unlike_texts(first):
    assert first.get("duplicate_of", "chain/01", "chain/29", "chain/copy") == ["chain/00", None, "chain/29"]


def test_older_capture_of_a_url_is_superseded_and_is_no_original(first):
    assert first.get("superseded", "twice", offset=0) + first.get("superseded", "twice", offset=1) == [False, True]
    assert first.get("duplicate_of", "twice/older") == [None]
    assert first.index["twice"]["offset"] == 0


def test_without_times_the_later_record_is_the_newer(first, second):
    assert first.index["undated"]["offset"] == 1
    assert second.get("superseded", "undated") == [False]


def test_capture_older_than_the_index_is_superseded(second):
    assert second.get("superseded", "backfilled") == [True]
    assert second.index["backfilled"]["source_file"] == "day0.warc"


def test_capture_from_a_wrong_clock_does_not_outlast_later_ones(second):
    assert second.index["future"]["source_file"] == "day5.warc"


def test_pages_are_new_changed_or_unchanged(first, second):
    assert {row["change"] for row in first.marks.values()} == {"new"}
    assert second.get("change", "quiet/a", "corrected/original", "corrected/copy1") == ["new", "changed", "unchanged"]


def test_original_of_an_earlier_night_stays_the_original(second):
    assert second.get("duplicate_of", "quiet/a") == ["quiet/original"]


def test_corrected_original_stays_the_original(second):
    assert second.get("duplicate_of", "corrected/original", "corrected/copy1") == [None, "corrected/original"]


def test_earliest_copy_succeeds_a_rewritten_original(second):
    assert [second.index[f"rewritten/{role}"]["duplicate_of"] for role in ("original", "copy1", "copy2")] == [
        None,
        None,
        "rewritten/copy1",
    ]


def test_old_url_that_takes_over_a_text_is_the_copy(second):
    assert second.get("duplicate_of", "front") == ["scoop"]


def test_index_carries_pages_until_they_expire(first, second, third):
    assert second.index["exact/b"] == first.index["exact/b"]
    assert "exact/b" not in third.index
    assert [third.index["half/a"][name].timestamp() for name in ("first_seen", "last_seen")] == [
        first.time.timestamp(),
        third.time.timestamp(),
    ]


def test_earliest_copy_succeeds_an_expired_original(second, third):
    assert second.get("duplicate_of", "expiring/copy1") == ["expiring/original"]
    assert third.get("duplicate_of", "expiring/a") == ["expiring/copy1"]


def test_order_and_partitioning_change_nothing(spark, first):
    shuffled = Night(spark, random.Random(0).sample(FIRST, len(FIRST)), partitions=5)
    assert (shuffled.marks, shuffled.index) == (first.marks, first.index)


def test_thousands_of_near_copies_all_name_one_original(spark):
    text = story("same", words=200)
    night = Night(spark, [page(f"{number:04}", f"{text} visitor{number // 2}") for number in range(3000)])
    assert [row["duplicate_of"] for _, row in sorted(night.marks.items())] == [None] + ["0000"] * 2999


def test_lower_similarity_takes_more_bands():
    assert [bands_for(similarity) for similarity in (1, 0.9, 0.8, 0.7, 0.1)] == [1, 4, 8, 17, 25]
