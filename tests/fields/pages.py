"""Small shops, threads and commented articles, and their documents."""

import json
from dataclasses import replace
from datetime import UTC, datetime

from tests.pages import CLOSING, MIDDLE, OPENING, capture, extracted, news_page

NOW = datetime(2026, 3, 10, 12, tzinfo=UTC)
SHOP, FORUM = "https://chandler.example/products/brass-lantern", "https://sailors.example/threads/mooring.41/"
BUY = "<button>Add to cart</button>"
REMARKS = (
    ("marta", "3 March 2026, 09:15", OPENING),
    ("old_salt", "4 March 2026, 18:02", MIDDLE),
    ("Jun Wei", "6 March 2026, 07:40", CLOSING),
)
_MENU = '<nav><a href="/">Home</a> <a href="/help">Help</a> <a href="/about">About us</a></nav>'


def fetched(html, url=SHOP, at=NOW):
    return replace(capture(html, url), fetched_at=at)


def document(html, url=SHOP, at=NOW, profile=None, **settings):
    return extracted([fetched(html, url, at)], profile, **settings)[0]


def linked(data):
    return f'<script type="application/ld+json">{data if isinstance(data, str) else json.dumps(data)}</script>'


def shop_page(offer=f'<p class="price">$24.50</p>{BUY}', head="", after="", name="Brass storm lantern"):
    return (
        f'<html lang="en"><head><title>{name} - Chandler</title>{head}</head><body>{_MENU}'
        f'<main><div class="product"><h1>{name}</h1>{offer}<div class="description"><h2>Description</h2>'
        "<p>Made of solid brass, with a glass chimney and a cotton wick. It burns for twenty hours on one filling.</p>"
        f"</div></div></main>{after}<footer>© Chandler</footer>"
    )


def thread_page(remarks=REMARKS, after=""):
    posts = "".join(
        f'<article class="post" id="post-{number}"><div class="member"><a href="/members/{number}">{author}</a>'
        f'<p>Joined: 2 May 2011</p><p>Posts: {number}7</p></div><div class="top"><span class="date">{time}</span></div>'
        f'<div class="message-body">{text}</div><div class="signature">Fair winds from berth {number}</div></article>'
        for number, (author, time, text) in enumerate(remarks, 101)
    )
    return (
        f'<html lang="en"><head><title>Mooring in winter | Sailors forum</title></head><body>{_MENU}'
        f'<h1>Mooring in winter</h1><div class="thread">{posts}</div>{after}<footer>© Sailors</footer>'
    )


def commented_page(*remarks):
    items = "".join(
        f'<li class="comment" id="comment-{number}"><div class="comment-meta"><b class="fn">{author}</b> says:'
        f'<div class="comment-date">{time}</div></div><div class="comment-content"><p>{text}</p></div>'
        '<div class="reply"><a href="#respond">Reply</a></div></li>'
        for number, (author, time, text) in enumerate(remarks, 1)
    )
    return news_page(after=f'<section id="comments"><h2>Comments</h2><ol class="comment-list">{items}</ol></section>')
