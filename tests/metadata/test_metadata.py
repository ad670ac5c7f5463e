from dataclasses import astuple
from html import escape

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from denoise.page.declared import MAX_TEXT
from denoise.store.schemas import METADATA
from tests.metadata.pages import PROSE, article, json_ld, metadata


def test_page_that_states_nothing_has_no_metadata() -> None:
    assert not any(getattr(metadata(), name) for name, _ in METADATA)


def test_description_falls_back_to_the_one_for_sharing() -> None:
    head = '<meta name="description" content=" "><meta property="og:description" content="High\n water">'
    assert metadata(head).description == "High water"


@pytest.mark.parametrize(
    ("head", "canonical"),
    [
        ('<link rel="Canonical" href=" /flood ">', "https://www.harbourpost.example/flood"),
        ('<base href="//b.example/x/"><link rel="canonical" href="flood">', "https://b.example/x/flood"),
        ('<link rel="canonical" href="javascript:alert(1)">', None),
        ('<link rel="canonical" href="http://[">', None),
        (f'<link rel="canonical" href="/{"a" * 3000}">', None),
    ],
)
def test_canonical_url_is_an_absolute_web_address(head: str, canonical: str | None) -> None:
    assert metadata(head).canonical_url == canonical


@pytest.mark.parametrize(
    ("rules", "noindex"),
    [
        ("NOINDEX,follow", True),
        ("none", True),
        ("max-snippet: 20, noindex", True),
        ("unavailable_after: 25 Jun 2030 15:00:00 PST, noindex", True),
        ("index, nofollow, noimageindex", False),
        ("max-image-preview: none", False),
        ("otherbot: noindex", False),
    ],
)
def test_robots_rules_count_in_the_page_and_in_the_header(rules: str, noindex: bool) -> None:
    assert metadata(f'<meta name="ROBOTS" content="{rules}">').noindex is noindex
    assert metadata(robots=rules).noindex is noindex


def test_huge_values_are_cut() -> None:
    huge = "word - " * 200_000
    page = metadata(f'<title>{huge}</title><meta name="description" content="{huge}">', article(f"By {huge}"))
    assert all(len(value) <= MAX_TEXT for value in astuple(page) if isinstance(value, str))


PIECES = [*("By ", "作者：", "2024", "-03", "二〇二四", "十月", "十日", " - ", "&#xD800;", "Ada"), *"年_|İ² "]
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join)
KEYS = st.sampled_from(["@type", "@graph", "@id", "name", "author", "headline", "datePublished"])
JSON = st.recursive(
    st.none() | st.integers(-9, 9) | st.sampled_from(["Article", "WebSite"]) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(TEXT, TEXT, st.dictionaries(KEYS, JSON))
def test_any_page_gives_a_row_that_arrow_accepts(title: str, byline: str, node: dict[str, object]) -> None:
    head = f'<title>{escape(title)}</title><meta name="author" content="{escape(byline)}">'
    page = metadata(head + json_ld({"@type": "Article", **node}), article(escape(byline)))
    row = {name: getattr(page, name) for name, _ in METADATA}
    assert pa.Table.from_pylist([row], pa.schema(METADATA)).to_pylist() == [row]
    assert "" not in astuple(page)


MARKUP = [
    *("<h1>", "</h1>", "<h2>", "<div>", "</div>", "<pre>", "<br>", f"<p>{PROSE}</p>", "<div hidden>", "</span>"),
    *('<span class="author">', '<a rel="author">', '<time class="published" datetime="2024-03-25">', "</time>"),
    *("By", "Von ", "Anna Example", " and ", ",", "Updated", "25.03.24", "March 25, ", "River rises", "\n", *PIECES),
]


@given(st.lists(st.sampled_from(MARKUP), max_size=25).map("".join))
def test_any_markup_gives_the_same_values_again_with_its_own_habits(body):
    page = metadata("<title>River rises - News</title>", body)
    places = {habit: 1.0 for habit in page.habits if "-at:" in habit}
    again = metadata("<title>River rises - News</title>", body, habits=places)
    assert (again.title, again.author, again.published) == (page.title, page.author, page.published)


def test_the_link_header_is_the_canonical_url_of_a_page_that_declares_none() -> None:
    assert metadata(canonical="https://a.example/1").canonical_url == "https://a.example/1"
    declared = metadata('<link rel="canonical" href="https://a.example/2">', canonical="https://a.example/1")
    assert declared.canonical_url == "https://a.example/2"


def test_canonical_link_counts_only_before_the_pages_text():
    link = '<link rel="canonical" href="/flood">'
    assert metadata(body=article(closing=link)).canonical_url is None
    assert metadata(f"<img src=/pixel.gif><div></div>{link}", article()).canonical_url.endswith("/flood")
