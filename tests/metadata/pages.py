"""Small pages for the metadata tests."""

from collections import Counter

import orjson

from denoise.crawl.records import Capture
from denoise.metadata import read_metadata
from denoise.page.page import read_page

PROSE = "The river rose by two metres overnight, and the ferry stayed at its berth until the water had gone down again."
MENU = f"<nav>{'<li>Menu</li>' * 12}</nav>"


def metadata(head="", body="", *, lang="", habits=None, page_type="article", **capture):
    """Paragraphs, headings and code are scored as content, unless they are in <nav>, <aside> or <footer>."""
    html = f'<html lang="{lang}"><head>{head}</head><body>{body}</body></html>'
    fields = {"url": "https://www.harbourpost.example/news/flood", "content_type": "text/html; charset=utf-8"}
    page = read_page(Capture(body=html.encode(), **fields | capture))
    noise = [node for node in page.nodes if node.tag in ("nav", "aside", "footer")]
    scores = [
        0.9 if leaf.block.tag in ("p", "h1", "h2", "pre") and not any(node.holds(leaf.block) for node in noise) else 0.1
        for leaf in page.leaves
    ]
    return read_metadata(page, scores, habits or {}, page_type=page_type)


def habits_of(*sample):
    counts = Counter(habit for page in sample for habit in page.habits)
    return {habit: count / len(sample) for habit, count in counts.items() if count > 1}


def article(byline="", closing="", *, above="", opening=""):
    paragraphs = f"<p>{opening}{PROSE}</p>" + f"<p>{PROSE}</p>" * 2
    return f"{MENU}<article>{above}<h1>River rises</h1><div>{byline}</div>{paragraphs}<div>{closing}</div></article>"


def json_ld(data):
    return f'<script type="application/ld+json">{orjson.dumps(data).decode()}</script>'
