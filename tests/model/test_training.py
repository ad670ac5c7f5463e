import subprocess
import sys
from pathlib import Path

import pytest

from denoise.demo import write_sample
from denoise.errors import UsageError
from denoise.evaluation.measures import content_score
from denoise.model.training.examples import Example, read_examples, training_batches
from denoise.model.training.fitting import train
from denoise.model.training.labels import words_in_gold
from denoise.page.words import find_words
from tests.pages import capture, documents, news_page

TRAIN = Path(__file__).parents[2] / "scripts" / "train.py"


def test_a_teaser_that_repeats_the_article_is_not_labelled_content():
    gold = "the ferry will run twice as often this summer"
    page = f"the ferry will run twice more stories {gold} contact us"
    labels = words_in_gold(find_words(page.encode()).hash, find_words(gold.encode()).hash)
    assert labels.tolist() == [False] * 7 + [True] * 9 + [False] * 2


def test_the_script_repeatably_trains_a_model_that_fits_its_pages(tmp_path):
    write_sample(tmp_path)
    model = tmp_path / "model.json.gz"
    subprocess.run([sys.executable, TRAIN, tmp_path / "labelled.parquet", "--output", model], check=True)
    examples = read_examples([str(tmp_path / "labelled.parquet")])
    assert train(list(training_batches(reversed(examples)))).to_bytes() == model.read_bytes()

    labelled = [example for example in examples if example.gold]
    cleaned = documents([example.capture for example in labelled], sampled=0, model={"path": str(model)})
    scores = [content_score(d["text"], example.gold).f for d, example in zip(cleaned, labelled, strict=True)]
    assert sum(scores) / len(scores) > 0.9


def test_one_labelled_page_is_enough_to_train_without_failing():
    page = capture(news_page(paragraphs=["The ferry will run twice as often this summer."]))
    assert train(list(training_batches([Example(page, "The ferry will run twice as often this summer.")]))).to_bytes()


def test_gold_texts_that_are_not_in_their_pages_are_refused():
    with pytest.raises(UsageError, match="no page has a gold text"):
        train(list(training_batches([Example(capture(news_page()), "words from some other page entirely")])))
