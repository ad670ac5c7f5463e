from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from denoise.site.sampling import choose_sample, shape_of


def pointer(doc, day=None):
    time = day and datetime(2026, 3, day, tzinfo=UTC)
    return {
        "doc_id": f"{doc:03}",
        "fetched_at": time,
        "source_file": "",
        "offset": 0,
        "template": doc // 97 + doc % 7 // 6,
    }


def test_a_url_counts_once_with_its_newest_capture():
    assert choose_sample([pointer(1, day=2), pointer(1, day=3), pointer(1)], 8) == [pointer(1, day=3)]


def test_a_rare_shape_of_url_gets_its_share():
    pages = [pointer(doc) | {"template": doc >= 97} for doc in range(100)]
    assert sum(page["template"] for page in choose_sample(pages, 8)) == 3


def test_urls_of_one_kind_share_a_shape():
    stories = ["https://a.example/2026/03/ferry", "https://a.example/2027/11/bridge/"]
    others = ["https://a.example/", "https://a.example/tag/boats", "https://a.example/tag/boats?page=2"]
    assert len(set(map(shape_of, stories))) == 1
    assert len(set(map(shape_of, stories + others))) == 4


@given(st.lists(st.builds(pointer, st.integers(0, 200))), st.integers(1, 10), st.data())
def test_neither_the_order_of_the_pages_nor_a_choice_in_parts_changes_the_sample(pages, limit, data):
    shuffled, middle = data.draw(st.permutations(pages)), data.draw(st.integers(0, len(pages)))
    parts = choose_sample(shuffled[:middle], limit) + choose_sample(shuffled[middle:], limit)
    assert choose_sample(parts, limit) == choose_sample(pages, limit)
