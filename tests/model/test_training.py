import gzip
from itertools import compress
from pathlib import Path
from random import Random
from statistics import fmean

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from denoise import Config, Page, clean_pages
from denoise.cli import main
from denoise.demo import sample_pages, write_sample
from denoise.errors import UsageError
from denoise.evaluation.measures import content_score
from denoise.model.features.page import PageFeatures
from denoise.model.training.examples import Example, training_pages
from denoise.model.training.fitting import train
from denoise.model.training.labels import label_leaves, words_in_gold
from denoise.page.page import read_page
from denoise.page.words import find_words
from tests.pages import CLOSING, MIDDLE, OPENING, capture, news_page, resources

WORDS = f"{OPENING} {MIDDLE} {CLOSING}".split()
NAMES = ["Ash oar, two metres", "Brass rowlock", "Canvas bucket"]


def odd_page(number):
    """This site's owner wants the small print, and not the article."""
    random = Random(number)
    note, *paragraphs = (" ".join(random.sample(WORDS, size)) for size in (12, 30, 30, 30))
    html = news_page(headline=f"Sailing {number}", paragraphs=paragraphs, after=f"<aside class=log>{note}</aside>")
    return {"url": f"https://harbour.example/{number}", "html": html, "gold": f"Sailing {number}\n{note}"}


def cleaned(pages, model=None):
    config = Config.model_validate({"model": {"path": model and str(model)}})
    return [document.text for document in clean_pages((Page(page["url"], page["html"]) for page in pages), config)]


def mean_f1(pages, model=None):
    return fmean(content_score(text, page["gold"]).f for text, page in zip(cleaned(pages, model), pages, strict=True))


def written(path, pages):
    pq.write_table(pa.Table.from_pylist(pages), path)
    return str(path)


def test_a_teaser_that_repeats_the_article_is_not_labelled_content():
    gold = "the ferry will run twice as often this summer"
    page = f"the ferry will run twice more stories {gold} contact us"
    labels = words_in_gold(find_words(page).hashes, find_words(gold).hashes)
    assert labels == [False] * 7 + [True] * 9 + [False] * 2


def test_a_short_line_of_the_gold_text_is_labelled_although_noise_surrounds_it():
    page = read_page(capture(f"<p>{OPENING}<p>Share<p>Only 4.50<p>Buy now"))
    labels = label_leaves(f"{OPENING}\nOnly 4.50", page, PageFeatures(page))
    assert labels.is_content.tolist() == [True, False, True, False]


def test_a_name_that_a_menu_repeats_is_labelled_in_the_list():
    cards = "".join(f"<li><a href=/{n}>{name}</a><button>Buy now</button></li>" for n, name in enumerate(NAMES))
    page = read_page(capture(f"<nav><a href=/0>{NAMES[0]}</a></nav><p>{OPENING}</p><ul>{cards}</ul>"))
    labels = label_leaves(" ".join([OPENING, *NAMES]), page, PageFeatures(page))
    assert [leaf.index for leaf in compress(page.leaves, labels.is_content)] == [1, 2, 4, 6]


def test_labels_mend_their_own_site_and_leave_others_as_they_were(tmp_path):
    model, unseen = tmp_path / "model.json.gz", [odd_page(number) for number in range(20, 40)]
    assert main(["train", written(tmp_path / "a.parquet", list(map(odd_page, range(6)))), "-o", str(model)]) == 0
    assert mean_f1(unseen) < 0.3
    assert mean_f1(unseen, model) > 0.95
    elsewhere = [page | {"url": page["url"].replace("harbour", "quay")} for page in unseen]
    assert cleaned(elsewhere, model) == cleaned(elsewhere)


def test_what_release_0_2_0_was_taught_still_applies(tmp_path):
    """The file is what that release learned from six odd pages, less the parts of its shipped model that go unread."""
    model, unseen = tmp_path / "model.json.gz", [odd_page(number) for number in range(20, 40)]
    model.write_bytes(gzip.compress(Path(__file__).with_name("taught-0.2.0.json").read_bytes()))
    assert mean_f1(unseen, model) > 0.95
    elsewhere = [page | {"url": page["url"].replace("harbour", "quay")} for page in unseen]
    assert cleaned(elsewhere, model) == cleaned(elsewhere)


def test_selectors_alone_label_a_crawl_and_one_without_a_match_is_named(tmp_path, capsys):
    crawl = written(tmp_path / "crawl.parquet", [odd_page(number) | {"gold": None} for number in range(6)])
    model, selectors = tmp_path / "model.json.gz", 'sites.harbour.example.only=["h1", ".log", ".lgo"]'
    assert main(["train", "--crawl", crawl, "--set", selectors, "-o", str(model)]) == 0
    assert "only matched nothing: .lgo, on 6 of 6 pages" in capsys.readouterr().err
    assert mean_f1([odd_page(number) for number in range(20, 25)], model) > 0.95


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"gold": None}, "no page is labelled"),
        ({"gold": "words from some other page entirely"}, "no page has a gold text that is found in it"),
        ({"page_type": "blog"}, "the types are: article"),
    ],
)
@pytest.mark.parametrize("options", [[], ["--from-scratch"]])
def test_useless_labels_are_refused(tmp_path, capsys, change, complaint, options):
    labelled = written(tmp_path / "a.parquet", [odd_page(1) | change])
    assert main(["train", labelled, "-o", str(tmp_path / "model"), *options]) == UsageError.exit_code
    assert complaint in capsys.readouterr().err
    assert not (tmp_path / "model").exists()


def test_a_new_model_fits_its_pages_and_does_not_depend_on_their_order(tmp_path):
    write_sample(tmp_path)
    forwards = pq.read_table(tmp_path / "labelled.parquet").to_pylist()
    for name, pages in (("a", forwards), ("b", forwards[::-1])):
        labelled = written(tmp_path / f"{name}.parquet", pages)
        assert main(["train", labelled, "--from-scratch", "-o", str(tmp_path / name)]) == 0
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert mean_f1([page for page in forwards if page["gold"]], tmp_path / "a") > 0.9


def test_pages_that_were_trained_on_give_the_same_model_again():
    examples = [
        Example(capture(page["html"], page["url"]), page["gold"], "article") for page in map(odd_page, range(4))
    ]
    pages = list(training_pages(examples))
    assert train(pages).to_bytes() == train(pages).to_bytes()


def test_added_noise_is_not_labelled_as_content():
    pages = [page for page in sample_pages() if page.gold]
    examples = [Example(capture(page.html, page.url, page.content_type), page.gold, "article") for page in pages]
    content = {False: {}, True: {}}
    for page in training_pages(examples):
        long = page.labels.is_content & (page.features.measures["size"] > 200)
        content[page.is_noisy][page.example.capture.body] = set(compress(page.features.texts.hashes, long))
    assert content[True]
    assert all(texts <= content[False][page] for page, texts in content[True].items())


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"tree", "not a model"),
        (gzip.compress(b'{"format": 1}', mtime=0), "train it again"),
        (gzip.compress(b'{"format": 3, "network": {"biases": [[1]]}}', mtime=0), "train it again"),
    ],
)
def test_a_file_that_is_no_model_of_this_release_is_refused(tmp_path, content, complaint):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(UsageError, match=complaint):
        resources(model={"path": str(tmp_path / "model")})
