"""The fields on their way through the job, its corpus and its commands."""

from datetime import timedelta
from decimal import Decimal

import pytest

from denoise import Page, clean_dataframe, clean_pages, read_corpus
from denoise.store.schemas import FIELDS
from tests.fields.pages import FORUM, NOW, REMARKS, SHOP, commented_page, shop_page, thread_page
from tests.spark.crawls import rows, write_warc

pytestmark = pytest.mark.spark

NEWS = "https://harbour.example/news/ferry"


def crawl(day, price, comments):
    thread = thread_page([*REMARKS, ("pilot", f"{day + 2} days ago", "Ours stays in the water all year round.")])
    pages = {SHOP: shop_page().replace("24.50", price), NEWS: commented_page(*REMARKS[:comments]), FORUM: thread}
    return [Page(url, html, "text/html", NOW + timedelta(days=day)) for url, html in pages.items()]


def test_two_nights_give_the_fields_and_their_changes(denoise, tmp_path):
    first, second, pages = tmp_path / "first", tmp_path / "second", crawl(1, "19.90", 2)
    denoise("run", write_warc(tmp_path / "1.warc.gz", crawl(0, "24.50", 1)), "--output", first)
    settings = "--previous", first, "--set", "output.unchanged=false"
    denoise("run", write_warc(tmp_path / "2.warc.gz", pages), "--output", second, *settings)
    denoise("export", second, "--since", first, "--output", tmp_path / "since")
    for feed in second, tmp_path / "since":
        assert {row["url"]: row["reason"] for row in rows(feed, "changes")} == {SHOP: "product", NEWS: "comments"}

    stored = {row["url"]: row for row in read_corpus(second).read_all().to_pylist()}
    assert stored[SHOP]["product"]["price"] == Decimal("19.90")
    for document in clean_pages(pages):
        assert all(getattr(document, name) == stored[document.url][name] for name, _ in FIELDS)

    assert "19.9 USD · InStock" in denoise("show", second, "--match", "lantern").out
    denoise("explain", second, FORUM, "--output", tmp_path / "explained.html")
    assert "old_salt · 2026-03-04 · #post-102" in (tmp_path / "explained.html").read_text("utf-8")


def test_a_dataframe_gets_the_fields_and_keeps_its_own_column_of_such_a_name(spark):
    pages = spark.createDataFrame([(SHOP, shop_page(), "checked")], "url string, html string, comments string")
    (row,) = clean_dataframe(pages).documents.collect()
    assert (row.product.price, row.comments) == (Decimal("24.50"), "checked")
