"""Small pages for the metadata tests."""

from typing import Any

import numpy as np
import orjson

from denoise.crawl.records import Capture
from denoise.metadata import Metadata, read_metadata
from denoise.page.declared import read_declared
from denoise.page.tree import parse_tree

PROSE = "The river rose by two metres overnight, and the ferry stayed at its berth until the water had gone down again."


def metadata(head: str = "", body: str = "", *, lang: str = "", **capture: Any) -> Metadata:
    """Each child of <body> is a line; those in <nav> and <footer> are scored as noise."""
    page = f'<html lang="{lang}"><head>{head}</head><body>{body}</body></html>'
    fields = {"url": "https://www.harbourpost.example/news/flood", "content_type": "text/html; charset=utf-8"}
    record = Capture(body=page.encode(), **fields | capture)
    root = parse_tree(record)
    blocks = root.findall("body/*")
    lines = [" ".join("".join(block.itertext()).split()) for block in blocks]
    scores = [0.1 if block.tag in ("nav", "footer") else 0.9 for block in blocks]
    return read_metadata(read_declared(root, record.url), record, lines, np.array(scores))


def article(byline: str = "", closing: str = "") -> str:
    return f"<h1>River rises</h1><div>{byline}</div>{f'<p>{PROSE}</p>' * 3}<div>{closing}</div>"


def json_ld(data: object) -> str:
    return f'<script type="application/ld+json">{orjson.dumps(data).decode()}</script>'
