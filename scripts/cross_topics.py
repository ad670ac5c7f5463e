"""Put labelled articles of all topics into each of several sites' templates.

    python scripts/cross_topics.py LABELLED.parquet... --output crossed.parquet
    denoise run crossed.parquet --output out
    denoise evaluate out --gold crossed.parquet

Where each site has one topic, its template gives the topic away and raw pages cluster too well. Here a real page
keeps its menus, links and adverts, and its article is replaced by another. Every site gets each topic equally often.
"""

import argparse
import random
from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from lxml import etree

from denoise.config import Config
from denoise.crawl.labelled import read_labelled
from denoise.crawl.records import Capture
from denoise.evaluation.measures import content_score, without_headlines
from denoise.metadata import read_metadata
from denoise.metadata.site_names import letters
from denoise.page.page import read_page
from denoise.page.tree import Element
from denoise.page.urls import host_of

# A page serves as a template only if one element holds its gold text this well, and so leaves none of it behind.
LEAST_F1 = 0.9


@dataclass(frozen=True)
class Article:
    url: str
    topic: str
    title: str
    paragraphs: list[str]
    root: Element
    # The element that holds the article, if there is one.
    holder: Element | None


def read_article(capture: Capture, gold: str, topic: str) -> Article:
    page, wanted = read_page(capture), letters(gold)
    is_gold = [letters(leaf.text) in wanted for leaf in page.leaves]
    title = read_metadata(page, list(map(float, is_gold))).title or ""
    gain = [0, *accumulate(leaf.size if is_gold[leaf.index] else -leaf.size for leaf in page.leaves)]
    best = max(page.nodes, key=lambda node: (gain[node.end_leaf] - gain[node.first_leaf], node.index))
    held = "\n".join(leaf.text for leaf in page.leaves[best.first_leaf : best.end_leaf])
    root, holder = page.nodes[0].element, best.element if content_score(held, gold).f >= LEAST_F1 else None
    return Article(capture.url, topic, title, without_headlines(gold, [title]).splitlines(), root, holder)


def transplant(article: Article, host: Article) -> bytes:
    """The host's page with the article in place of its own. The host is used up."""
    assert host.holder is not None
    del host.holder[:]
    host.holder.text = None
    # These describe the old article, or name the old charset.
    etree.strip_elements(host.root, "meta", "script", with_tail=False)
    is_shown = False
    for element in host.root.iter():
        if element.text and letters(host.title) in letters(element.text):
            element.text = (
                element.text.replace(host.title, article.title) if host.title in element.text else article.title
            )
            is_shown |= element.tag != "title"
    if not is_shown:
        etree.SubElement(host.holder, "h1").text = article.title
    for paragraph in article.paragraphs:
        etree.SubElement(host.holder, "p").text = "".join(filter(str.isprintable, " ".join(paragraph.split())))
    return etree.tostring(host.root, method="html", encoding="utf-8")


def cross(articles: list[Article], pages_per_topic: int) -> list[dict[str, Any]]:
    """Each article is used once. Sites with too few usable pages are left out, and so are those that come too late."""
    by_topic, by_site = defaultdict(list), defaultdict(list)
    for article in articles:
        by_topic[article.topic].append(article)
        if article.holder is not None:
            by_site[host_of(article.url)].append(article)
    rows = []
    for hosts in by_site.values():
        if len(hosts) >= pages_per_topic * len(by_topic) and min(map(len, by_topic.values())) >= pages_per_topic:
            chosen = [left.pop() for left in by_topic.values() for _ in range(pages_per_topic)]
            rows += [
                {
                    "url": host.url,
                    "html": transplant(article, host),
                    "content_type": "text/html; charset=utf-8",
                    "gold": "\n".join([article.title, *article.paragraphs]),
                    "topic": article.topic,
                }
                for article, host in zip(chosen, hosts, strict=False)
            ]
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labelled", nargs="+", help="Parquet with the columns url, html, gold and topic")
    parser.add_argument("--output", required=True, help="the Parquet file to write")
    parser.add_argument("--pages-per-topic", type=int, default=15, help="on each site (default: 15)")
    args = parser.parse_args()
    by_gold = {
        page.gold: read_article(page.capture, page.gold, page.topic)
        for file in args.labelled
        for page in read_labelled(file, Config())
        if page.capture and page.gold and page.topic
    }
    articles = [article for article in by_gold.values() if letters(article.title) and article.paragraphs]
    random.Random(0).shuffle(articles)
    if not (rows := cross(articles, args.pages_per_topic)):
        parser.error("no site has enough labelled pages with a topic; lower --pages-per-topic")
    pq.write_table(pa.Table.from_pylist(rows), args.output)
    print(f"{len(rows):,} pages of {len({host_of(row['url']) for row in rows})} sites in {args.output}")


if __name__ == "__main__":
    main()
