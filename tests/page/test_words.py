import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denoise.config import Site
from denoise.page.urls import absolute_url, site_of
from denoise.page.words import find_words


@given(st.text("abZ09 ,._-éÉжЖ中文の한，。“\0", max_size=60))
def test_words_are_runs_of_letters_and_single_cjk_characters(text):
    utf8 = text.encode()
    words = find_words(utf8)
    found = [utf8[start:end].decode() for start, end in zip(words.start, words.end, strict=True)]
    assert found == re.findall(r"[中文の한]|[^\W_中文の한]+", text)
    pairs = set(zip(map(str.lower, found), words.hash.tolist(), strict=True))
    assert len(pairs) == len(dict(pairs)) == len(set(words.hash.tolist()))


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://WWW.Harbour.example:8443/a?b", "harbour.example"),
        ("harbour.example./a", "harbour.example"),
        ("http://user@[::1]:80/", "[::1]"),
        ("https://m.harbour.example/a", "harbour.example"),
        ("https://blogs.example/tides/2026/post", "blogs.example/tides"),
        ("https://blogs.example/about", "blogs.example"),
    ],
)
def test_a_site_is_its_host_unless_joined_or_split(url, site):
    sites = {"m.harbour.example": Site(same_as="harbour.example"), "blogs.example": Site(split_folders=1)}
    assert site_of(url, sites) == site


@pytest.mark.parametrize("href", ["javascript:go()", " Java\nScript:go()", "data:text/html,x", "http://[bad"])
def test_links_that_run_code_or_lead_nowhere_have_no_url(href):
    assert absolute_url("https://harbour.example/", href) is None
