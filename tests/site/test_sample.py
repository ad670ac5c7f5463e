from datetime import UTC, datetime
from typing import Any

from hypothesis import given
from hypothesis import strategies as st

from denoise.site.sampling import choose_sample


def capture(doc: int, article: int, template: int = 0, day: int | None = None) -> dict[str, Any]:
    return {
        "doc_id": f"{doc:03}",
        "capture_id": f"{doc} {article} {template} {day}",
        "fetched_at": day and datetime(2026, 3, day, tzinfo=UTC),
        "article": article,
        "template": template,
    }


CAPTURES = st.lists(st.builds(capture, st.integers(0, 20), st.integers(0, 20), st.integers(0, 3), st.integers(1, 3)))


def test_a_url_counts_once_with_its_newest_capture() -> None:
    newest = capture(1, 11, day=3)
    assert choose_sample([capture(1, 12, day=2), newest, capture(1, 13)], 8) == [newest]


def test_an_article_under_several_urls_counts_once() -> None:
    assert len(choose_sample([capture(doc, 7) for doc in range(5)], 8)) == 1


def test_a_rare_template_gets_its_share() -> None:
    pages = [capture(doc, doc, template=doc >= 97) for doc in range(100)]
    assert sum(page["template"] for page in choose_sample(pages, 8)) == 3


@given(CAPTURES, st.integers(1, 10), st.data())
def test_the_order_of_the_pages_does_not_matter(pages: list[dict[str, Any]], limit: int, data: st.DataObject) -> None:
    sample = choose_sample(pages, limit)
    assert sample == choose_sample(data.draw(st.permutations(pages)), limit)
    assert len(sample) <= limit
