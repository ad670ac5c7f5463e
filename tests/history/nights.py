"""The last stage by itself, over made-up rows."""

from collections import Counter
from datetime import UTC, datetime, timedelta

import xxhash

from denoise.config import Config, Duplicates
from denoise.crawl.robots import ALWAYS
from denoise.history import sites
from denoise.history.differences import changes_of
from denoise.history.hashes import hashes_of
from denoise.history.signatures import signature
from denoise.history.site_night import SiteNight
from denoise.spark.mark import Past, mark, slim
from denoise.spark.runtime.session import no_rows, query
from denoise.store.schemas import EXTRACTED, GONE, METADATA
from tests.spark.frames import collected, frame

START = datetime(2020, 1, 1, tzinfo=UTC)
CONFIG = Config(duplicates=Duplicates(expire_days=10))


def story(name, start=0, words=400):
    """Words `start` onwards of an endless text that shares nothing with those of other names."""
    return " ".join(f"{name}_{number}" for number in range(start, start + words))


def page(url, text, hour=0, offset=0, **more):
    """Unless it is given one, each page has a site of its own."""
    row = dict.fromkeys(name for name, _ in METADATA) | {"noindex": False, "page_type": "article", "tables": []}
    row |= answer(url, None, hour, offset) | {"outcome": "page", "fit": 1.0, "confidence": 0.9} | more
    hashed = {"content_hash": xxhash.xxh3_128_hexdigest(text.encode()), "signature": signature(text, CONFIG.duplicates)}
    hashed |= {
        "text_chars": len(text),
        "page_chars": len(text) + 100,
        "barred_from": ALWAYS if row["noindex"] else None,
    }
    return row | hashes_of(row | {"text": text, "markdown": text}) | hashed


def answer(url, status, hour=0, offset=0, **more):
    place = {"url": url, "doc_id": url, "site": url, "hour": hour, "offset": offset}
    return {"outcome": "answer", "status": status, **place, **more}


class Night:
    """`day` days after the start."""

    def __init__(self, spark, rows, day=0, previous=None, partitions=1):
        self.time = START + timedelta(days=day, hours=23)
        sightings = frame(spark, [self._placed(row, day) for row in rows], EXTRACTED).selectExpr("*", "1 AS pass")
        # A checkpoint keeps its estimated size, which joins multiply night after night into millions of digits.
        known = frame(spark, collected(previous.known), GONE).coalesce(partitions) if previous else no_rows(spark, GONE)
        self._before = known
        self._marked = marked = mark(
            slim(sightings).repartition(partitions),
            Past(known, has_old_marks=not previous),
            SiteNight(self.time, CONFIG),
            lambda rows, _name: rows.localCheckpoint().coalesce(partitions),
            Counter(records=2000 * (partitions - 1), revisits=sum("refers_to" in row for row in rows)),
        )
        self.known = marked.urls
        self.marks = {row.capture_id: row for row in marked.marks.collect()}
        self.index = {row.url: row for row in self.known.where("gone IS NULL").collect()}
        self.changes = {row.url: row for row in query(changes_of("{urls}"), urls=marked.changes).collect()}

    @staticmethod
    def _placed(row, day):
        time = None if row["hour"] is None else START + timedelta(days=day, hours=row["hour"])
        return row | {
            "capture_id": f"{row['url']}@{row['offset']}",
            "source_file": f"day{day}.warc",
            "fetched_at": time,
        }

    def get(self, column, *urls, offset=0):
        return [self.marks[f"{url}@{offset}"][column] for url in urls]

    def actions(self, *urls):
        return [(row.action, row.reason) if (row := self.changes.get(url)) else None for url in urls]

    def sites(self):
        sizes = self._before.where("searchable").groupBy("site").count().withColumnRenamed("count", "urls")
        rows = query(sites.sites(), histories=self._marked.histories, changes=self._marked.changes, sizes=sizes)
        return {row.site: row for row in rows.collect()}
