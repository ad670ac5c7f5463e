"""Measure the precision and recall of `duplicate_of` on edited copies of labelled texts.

    python scripts/measure_duplicates.py LABELLED.parquet... [--set duplicates.similarity=0.9]

The gold texts are one night. The next brings a copy of each, edited in one of several ways, and a decoy that quotes
half of it. A mark is right if both pages come from one gold text, or from two that are themselves copies by their
exact similarity. Marks on the first night count too, so a site's look-alike pages are part of the test.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from statistics import fmean

import xxhash
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from denoise.config import Config
from denoise.config_loading import load_config
from denoise.crawl.labelled import read_labelled
from denoise.history.signatures import SHINGLE_WORDS, signature
from denoise.history.site_night import SiteNight
from denoise.page.words import find_words, shingles
from denoise.spark.mark import Past, mark, slim
from denoise.spark.runtime.session import fit_to_size, no_rows, open_spark
from denoise.store.schemas import EXTRACTED, GONE

Words = list[str]
# Each word with what follows it. A Chinese, Japanese or Korean character is a word.
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"(?:[{_CJK}]|[^\W_{_CJK}]+)[\W_]*")


def replace(words: Words, other: Words, share: float) -> Words:
    edited = list(words)
    for place in random.sample(range(len(words)), max(1, round(share * len(words)))):
        edited[place] = f" {random.choice(other)} "
    return edited


def cut_middle(words: Words, share: float) -> Words:
    start = random.randrange(len(words))
    return words[:start] + words[start + round(share * len(words)) :]


# Each is given the words of the text and those of an unrelated one.
EDITS: dict[str, Callable[[Words, Words], Words]] = {
    "none": lambda words, _: words,
    "case and punctuation": lambda words, _: [re.sub(r"\W+$", " ", word).title() for word in words],
    "20 words of credits added": lambda words, other: [*other[:10], "\n", *words, "\n", *other[-10:]],
    "last 15% cut": lambda words, _: words[: round(0.85 * len(words))],
    "a passage of 10% cut": lambda words, _: cut_middle(words, 0.1),
    "halves swapped": lambda words, _: [*words[len(words) // 2 :], "\n", *words[: len(words) // 2]],
    "1% of words replaced": lambda words, other: replace(words, other, 0.01),
    "3% of words replaced": lambda words, other: replace(words, other, 0.03),
}


def similarity(left: str, right: str) -> float:
    ours, theirs = (set(shingles(find_words(text).hashes, SHINGLE_WORDS)) for text in (left, right))
    return len(ours & theirs) / len(ours | theirs)


def index_after(spark: SparkSession, texts: dict[str, str], day: int, known: DataFrame, config: Config) -> DataFrame:
    """The texts have no titles, so they are compared by their words alone."""
    sketches = [signature(text, config.duplicates) for text in texts.values()]
    rows = [
        {
            "outcome": "page",
            "page_type": "article",
            "noindex": False,
            "url": url,
            "doc_id": url,
            "capture_id": url,
            "site": url,
        }
        | {"content_hash": xxhash.xxh3_128_hexdigest(text.encode()), "signature": sketch}
        for (url, text), sketch in zip(texts.items(), sketches, strict=True)
    ]
    sightings = spark.createDataFrame(rows, from_arrow_schema(EXTRACTED), verifySchema=False).selectExpr(
        "*", "1 AS pass"
    )
    past, night = Past(known, has_old_marks=day == 1), SiteNight(datetime(2000, 1, day, tzinfo=UTC), config)
    return mark(slim(sightings), past, night, lambda rows, _: rows.localCheckpoint(), Counter()).urls


def measure(sources: dict[str, str], config: Config) -> None:
    random.seed(0)
    source_of, edit_of, later = {url: url for url in sources}, {}, {}
    urls = sorted(sources)
    for number, url in enumerate(urls):
        words, other = _WORD.findall(sources[url]), _WORD.findall(sources[random.choice(urls)])
        copy, decoy = f"copy:{url}", f"decoy:{url}"
        source_of[copy], edit_of[copy] = url, list(EDITS)[number % len(EDITS)]
        later[copy] = sources[url] if edit_of[copy] == "none" else "".join(EDITS[edit_of[copy]](words, other))
        half = len(words) // 2
        later[decoy] = "".join(words[:half]) + "\n" + " ".join(random.choices(other + words, k=half))

    with open_spark(config) as spark:
        fit_to_size(spark, sum(map(len, later.values())))
        index = index_after(spark, later, 2, index_after(spark, sources, 1, no_rows(spark, GONE), config), config)
        marks = {row.url: row.duplicate_of for row in index.where("duplicate_of IS NOT NULL").collect()}

    def is_right(url: str) -> bool:
        if url not in source_of or marks.get(url) not in source_of:
            return False
        return similarity(*(sources[source_of[each]] for each in (url, marks[url]))) >= config.duplicates.similarity

    right = set(filter(is_right, marks))
    found = defaultdict(list)
    for copy, edit in edit_of.items():
        found[edit].append(copy in right)
    for edit, outcomes in found.items():
        print(f"{edit:<28}{len(outcomes):>7,} copies  recall {fmean(outcomes):.3f}")
    print(f"{'all':<28}{len(edit_of):>7,} copies  recall {len(right & edit_of.keys()) / len(edit_of):.3f}")
    decoys = sum(url not in source_of for url in marks)
    print(f"{'':<28}{len(marks):>7,} marks   precision {len(right) / max(1, len(marks)):.3f} ({decoys} on decoys)")
    print(f"{len(marks.keys() & sources.keys()):,} of the marks are on the gold texts themselves")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labelled", nargs="+", help="Parquet with the columns url and gold")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting")
    args = parser.parse_args()
    config = load_config(None, args.set)
    texts = {page.url: page.gold or "" for file in args.labelled for page in read_labelled(file, config)}
    measure(
        {url: text for url, text in texts.items() if len(_WORD.findall(text)) >= config.duplicates.min_words}, config
    )


if __name__ == "__main__":
    main()
