from collections import Counter

from denoise.crawl.records import Capture
from denoise.demo import sample_pages
from denoise.evaluation.measures import content_score
from denoise.page.page import read_page
from denoise.page.urls import host_of
from scripts.cross_topics import cross, read_article


def visible_text(url, html, content_type):
    return "\n".join(leaf.text for leaf in read_page(Capture(url, html, content_type)).leaves)


def test_each_template_gets_every_topic_and_loses_its_own_article():
    pages = {
        page.url: page for page in sample_pages() if page.site in ("harbourledger.example", "lanting-ribao.example")
    }
    articles = [
        read_article(Capture(url, page.html, page.content_type), page.gold, page.topic) for url, page in pages.items()
    ]
    rows = cross(articles, pages_per_topic=1)

    assert list(Counter((host_of(row["url"]), row["topic"]) for row in rows).values()) == [1] * 8
    for row in rows:
        text, old = visible_text(row["url"], row["html"], row["content_type"]), pages[row["url"]].gold
        assert content_score(text, row["gold"]).recall > 0.9
        assert content_score(text, row["gold"]).precision < 0.7
        assert row["gold"] == old or content_score(text, old).recall < 0.2
