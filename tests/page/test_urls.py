import pytest

import denoise
from denoise.config import Config, Site
from denoise.page.urls import absolute_url, doc_id_of, same_url_key, site_of, site_settings

SPELLINGS = ["https://www.BÜCHER.example/", "https://xn--bcher-kva.example/", "https://b%C3%BCcher.example:8080/"]


def test_host_in_unicode_and_in_punycode_is_one_site_with_its_own_documents() -> None:
    assert {site_of(url, {}) for url in SPELLINGS} == {"xn--bcher-kva.example"}
    assert len(set(map(doc_id_of, SPELLINGS))) == 3


@pytest.mark.parametrize("name", ["bücher.example", "xn--bcher-kva.example", "*.bücher.example", "*.example", "*"])
def test_override_reaches_every_spelling_of_its_host(name: str) -> None:
    html = "<p>The river rose by a metre overnight, and the bridge was closed. <span class=ad>Buy boots.</span></p>"
    pages = [denoise.Page(url, html) for url in SPELLINGS]
    documents = denoise.clean_pages(pages, Config(sites={name: Site(keep=("p",), drop=(".ad",))}))
    assert [("river" in document.text, "boots" in document.text) for document in documents] == [(True, False)] * 3


def test_wildcard_matches_whole_labels() -> None:
    sites = Config(sites={"*.example.com": Site(same_as="example.com")}).sites
    hosts = ["a.b.example.com", "www.example.com", "badexample.com"]
    assert [site_of(f"https://{host}/", sites) for host in hosts] == ["example.com", "example.com", "badexample.com"]


def test_narrowest_name_decides() -> None:
    sites = {"a.com": Site(keep=(".note",), split_folders=0), "*": Site(drop=(".ad", ".note"), split_folders=1)}
    assert site_settings("a.com", sites) == Site(keep=(".note",), drop=(".ad",), split_folders=0)


@pytest.mark.parametrize(
    ("typed", "crawled"),
    [
        (" HTTPS://例子.Example:443/新闻?q=雨#top", "https://xn--fsqu00a.example/%e6%96%b0%E9%97%BB?q=%E9%9B%A8"),
        ("http://a.example", "http://a.example:80/"),
        ("http://a.example/~me/a b_(c)", "http://a.example/%7Eme/a%20b_%28c%29"),
        ("not a URL: 雨", "not%20a%20URL:%20%E9%9B%A8"),
    ],
)
def test_url_as_typed_has_the_key_of_the_url_as_crawled(typed: str, crawled: str) -> None:
    assert same_url_key(typed) == same_url_key(crawled)


def test_different_urls_have_different_keys() -> None:
    paths = ["a/b", "a%2Fb", "A/b", "a/b/", "a/b?x=1&y", "a/b?x=1%26y", "%E9", "%E8", "%25E8"]
    assert len({same_url_key(f"http://a.example/{path}") for path in paths}) == len(paths)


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
