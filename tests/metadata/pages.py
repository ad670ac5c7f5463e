"""Small pages for the metadata tests."""

from collections import Counter

import numpy as np
import orjson

from denoise.crawl.records import Capture
from denoise.metadata import read_metadata
from denoise.page.batch import PageBatch
from denoise.page.tags import tag_set

PROSE = "The river rose by two metres overnight, and the ferry stayed at its berth until the water had gone down again."
MENU = f"<nav>{'<li>Menu</li>' * 12}</nav>"


def metadata(head="", body="", *, lang="", habits=None, is_listing=False, **capture):
    """Paragraphs, headings and code are scored as content, unless they are in <nav>, <aside> or <footer>."""
    page = f'<html lang="{lang}"><head>{head}</head><body>{body}</body></html>'
    fields = {"url": "https://www.harbourpost.example/news/flood", "content_type": "text/html; charset=utf-8"}
    batch = PageBatch.of([Capture(body=page.encode(), **fields | capture)])
    elements, blocks = batch.elements, batch.leaves.block
    is_noise = elements.within(tag_set("nav aside footer")[elements.tag])
    is_content = tag_set("p h1 h2 pre")[elements.tag[blocks]] & ~is_noise[blocks]
    return read_metadata(batch, 0, np.where(is_content, 0.9, 0.1), habits or {}, is_listing=is_listing)


def habits_of(*sample):
    counts = Counter(habit for page in sample for habit in page.habits)
    return {habit: count / len(sample) for habit, count in counts.items() if count > 1}


def article(byline="", closing="", *, above="", opening=""):
    paragraphs = f"<p>{opening}{PROSE}</p>" + f"<p>{PROSE}</p>" * 2
    return f"{MENU}<article>{above}<h1>River rises</h1><div>{byline}</div>{paragraphs}<div>{closing}</div></article>"


def json_ld(data):
    return f'<script type="application/ld+json">{orjson.dumps(data).decode()}</script>'
