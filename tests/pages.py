"""Small pages for tests, and their extraction in this process."""

from hypothesis import strategies as st

from denoise.config import Config
from denoise.crawl.records import Capture
from denoise.page.page import read_page
from denoise.pipeline.extract import extract
from denoise.pipeline.pending import pending_pages
from denoise.pipeline.resources import Resources
from denoise.pipeline.sample import read_sample
from denoise.site.outline import read_outline
from denoise.site.profile import Profile

UTF8 = "text/html; charset=utf-8"
OPENING = "The ferry to the island will run twice as often this summer, after two years of queues on the harbour road."
MIDDLE = (
    "A second boat, bought from a company on the mainland, has been refitted with a lift and room for forty bicycles."
)
CLOSING = "Fares stay as they are until the autumn, when the harbour board will look again at the cost of fuel."
MENU = ("Front page", "Weather", "Letters", "Write to us")
FOOTER = "© Harbour Post. All rights reserved."

_TAGS = "div p span a b li ul ol pre table tr td th h2 blockquote br img sup noscript x-y a<b"
_TOKENS = [
    *(f"<{tag}>" for tag in _TAGS.split()),
    *(f"</{tag}>" for tag in _TAGS.split()),
    *('<a href="/x?a=1&b=">', '<span class="price 2">', "<div hidden>", '<img src=a.png alt=">">', '<p a"b=">">'),
    *("word", "two words", " ", "\n", "中文", "é", "&amp;", "&lt;b&gt;", "&nbsp;", "\u200b", "10", 'class="x"', "&#1;"),
    *("\x02", "\x06", "\0", "<pre>\x03\x01</pre>", "<a href='\x01\0'>", "<xmp>\x01</xmp>"),
]
tag_soup = st.lists(st.sampled_from(_TOKENS), max_size=40).map("".join)


def capture(html, url="https://harbour.example/news/ferry", content_type=UTF8):
    return Capture(url, html.encode() if isinstance(html, str) else html, content_type)


def page_of(html, content_type=UTF8):
    return read_page(capture(html, content_type=content_type))


def leaves_of(html, content_type=UTF8):
    return [leaf.text for leaf in page_of(html, content_type).leaves]


def news_page(body="", headline="More ferries this summer", paragraphs=(OPENING, MIDDLE, CLOSING), after=""):
    first, *rest = (f"<p>{paragraph}</p>" for paragraph in paragraphs)
    menu = "".join(f'<li><a href="/{number}">{item}</a></li>' for number, item in enumerate(MENU))
    return (
        f"<html><head><title>{headline} - Harbour Post</title></head><body><nav><ul>{menu}</ul></nav>"
        f"<article><h1>{headline}</h1>{first}{body}{''.join(rest)}</article>{after}<footer><p>{FOOTER}</p></footer>"
    )


def resources(**settings):
    return Resources.load(Config.model_validate(settings))


def profile_of(captures, **settings):
    """The profile of all these pages, however few or alike they are."""
    pages = [page.row for page in read_sample(captures, None, resources(**settings))]
    if not pages:
        return None
    outlines, habits = [read_outline(page["outline"]) for page in pages], [h for p in pages for h in p["habits"]]
    return Profile.of(outlines, [f"{page['url']} {number}" for number, page in enumerate(pages)], habits=habits)


def extracted(records, profile=None, **settings):
    """EXTRACTED rows, with the pages in their order."""
    tools = resources(**settings)
    return [row for batch in extract(pending_pages(records, lambda _: profile, tools)) for row in batch.to_pylist()]


def documents(captures, sampled=None, **settings):
    """EXTRACTED rows of one site's pages, with a profile of the first `sampled` of them."""
    return extracted(captures, profile_of(captures[:sampled], **settings), **settings)


def whole(html, **settings):
    """The document of a page with every leaf kept."""
    return documents([capture(html)], sites={"harbour.example": {"keep": ["body"]}}, **settings)[0]
