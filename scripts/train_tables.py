"""Train the models that tell data tables and sensor data, or cross-validate them. docs/tables.md has the commands."""

import argparse
import json
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import xxhash
from table_examples import (
    CONFIG,
    Example,
    Examples,
    LabelledPage,
    collect,
    judged_pages,
    read_answered,
    read_others,
    read_verdicts,
    written_pages,
)
from table_scores import score_pages

import denoise.tables
from denoise.model.trees import Trees
from denoise.tables.find import tables_of_data, tables_of_page
from denoise.tables.meaning.sensor import AGAINST
from denoise.tables.meaning.units import word_set
from denoise.tables.models import FILE_NAME, TableModels
from denoise.tables.table import Table

FOLDS = 10
_COMMON = {"objective": "cross_entropy", "verbose": -1, "num_threads": 1, "deterministic": True, "force_col_wise": True}
_SCREEN = {"num_iterations": 100, "learning_rate": 0.12, "num_leaves": 20, "feature_fraction": 0.5}
# Labels are few, so these split at random values, and many measures may pull only one way.
_SMOOTH = {"extra_trees": True, "min_data_in_leaf": 4}
_DATA = {**_SMOOTH, "num_leaves": 12, "feature_fraction": 0.4, "num_iterations": 600, "learning_rate": 0.04}
_SENSOR = {
    **_SMOOTH,
    "num_iterations": 400,
    "learning_rate": 0.05,
    "num_leaves": 6,
    "feature_fraction": 0.4,
    "lambda_l2": 0.3,
    "objective": "binary",
    "scale_pos_weight": 1.2,
}
_FOR_DATA = word_set(
    """kept is_declared is_table header_cells with_units physical_units about_readings measured_words physical_words
    other_words near_product"""
)
_AGAINST_DATA = word_set("near_menu near_post near_byline controls posting_words repeated_posting_words")


def fit(
    examples: Sequence[Example], parameters: Mapping[str, Any], pros: Collection[str], cons: Collection[str]
) -> Trees:
    """A group with many like examples weighs only as the root of their number."""
    names = list(examples[0].measures)
    kinds = [(example.group, round(example.verdict or 0)) for example in examples]
    alike = Counter(kinds)
    rows = lightgbm.Dataset(
        np.array([[example.measures[name] for name in names] for example in examples], np.float32),
        np.array([example.verdict for example in examples], np.float32),
        weight=[alike[kind] ** -0.5 for kind in kinds],
        feature_name=names,
    )
    directions = [-1 if name in cons else int(name in pros) for name in names]
    booster = lightgbm.train({**_COMMON, **parameters, "monotone_constraints": directions}, rows)
    return Trees(names, booster.model_to_string())


def train(examples: Examples, without_fold: int | None = None) -> TableModels:
    """The screen learns to foresee what the data model will say, so it needs no labels and sees every candidate."""
    candidates, unreadable, sensor = (
        [each for each in kind if fold_of(each.group) != without_fold] for kind in examples
    )
    data = fit([each for each in candidates if each.verdict is not None], _DATA, _FOR_DATA, _AGAINST_DATA)
    chances = data.chances_of_rows([each.measures for each in candidates]).tolist()
    foreseen = [replace(each, verdict=chance) for each, chance in zip(candidates, chances, strict=True)]
    screen = fit([*unreadable, *foreseen], _SCREEN, _FOR_DATA, _AGAINST_DATA)
    signs = sensor[0].measures
    against = [sign for sign in signs if sign.startswith(AGAINST)]
    return TableModels(screen, data, fit(sensor, _SENSOR, signs, against))


def fold_of(group: str) -> int:
    return xxhash.xxh3_64_intdigest(group.encode()) % FOLDS


def cross_validate(pages: Sequence[LabelledPage], examples: Examples) -> dict[str, list[Table]]:
    """The tables of each URL, as found by models that have seen nothing of its group."""
    found = {}
    for fold in range(FOLDS):
        models = train(examples, without_fold=fold)
        captures = [page.capture for page in pages if fold_of(page.group) == fold]
        for capture in captures:
            if capture.kind != "html":
                found[capture.url] = tables_of_data(capture, CONFIG.tables, models).tables
        for page, standing in judged_pages([capture for capture in captures if capture.kind == "html"]):
            found[page.capture.url] = tables_of_page(page, standing, CONFIG.tables, models).tables
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=Path, nargs="+", required=True, help="pages with their right tables")
    parser.add_argument("--pages", type=Path, nargs="*", default=[], help="the pages of labels/tables.tsv")
    parser.add_argument("--cross-validate", action="store_true", help="print scores, and leave the models as they are")
    args = parser.parse_args()

    sets, verdicts = {path.stem: read_answered(path) for path in args.tables}, read_verdicts()
    answered = [page for pages in sets.values() for page in pages]
    others = read_others(args.pages, {url for url, _ in verdicts}, answered)
    examples = collect([*answered, *others, *written_pages()], verdicts)
    if args.cross_validate:
        found = cross_validate(answered, examples)
        for name, pages in sets.items():
            scores = score_pages((page.answer, found.get(page.capture.url, [])) for page in pages)
            print(name, json.dumps({measure: round(score, 3) for measure, score in scores.items()}))
    else:
        (Path(denoise.tables.__file__).parent / FILE_NAME).write_bytes(train(examples).to_bytes())


if __name__ == "__main__":
    main()
