import json

import pytest
from rich.cells import cell_len

from denoise.evaluation.scores import score_pages
from denoise.evaluation.table import SITES_SHOWN, render
from tests.evaluation.pages import page

STORY = "the river rose today"
PAGES = [
    page(gold=STORY, raw=f"Home News\nFlood\n{STORY}\nContact", cleaned=f"Flood\n{STORY}\nContact", title="Flood"),
    page(site="河.example", gold=STORY, raw=f"Menu\n{STORY}", cleaned=STORY),
    page(site="河.example", gold=STORY),
    page(site="unlabelled.example", raw=STORY, cleaned=STORY),
]


def test_site_scores_are_those_worked_out_by_hand():
    assert score_pages(PAGES, 1)["sites"]["a.example"] == {
        "pages": 1,
        "content": {"precision": 0.5, "recall": 1, "f": 0.6667},
        "template_terms": {"precision": 1, "recall": 0.6667, "f": 0.8},
        "signal_to_noise": {
            "before": {"content_chars": 17, "noise_chars": 15, "ratio": 1.1333},
            "after": {"content_chars": 17, "noise_chars": 7, "ratio": 2.4286},
        },
    }


def test_missing_page_scores_zero_and_unlabelled_page_does_not_count():
    result = score_pages(PAGES, 1)
    assert (result["missing"], result["overall"]["pages"]) == (1, 3)
    assert result["overall"]["content"]["recall"] == pytest.approx(2 / 3, abs=1e-4)
    assert result["overall"]["template_terms"]["f"] == 0.9


def test_text_without_noise_has_no_ratio_so_that_json_stays_valid():
    result = json.loads(json.dumps(score_pages(PAGES, 1), allow_nan=False))
    assert result["sites"]["河.example"]["signal_to_noise"]["after"]["ratio"] is None


def test_table_is_aligned_and_lists_the_worst_site_first():
    *rows, note = render(score_pages(PAGES, 2) | {"downstream": None}).splitlines()
    assert [row.split()[0] for row in rows] == ["site", "河.example", "a.example", "overall"]
    assert len(set(map(cell_len, rows))) == 1
    assert "F2" in rows[0]
    assert rows[1].endswith("no noise")
    assert note == "Labelled pages that are not in the run, and score 0: 1."


def test_table_stays_short_and_cannot_steer_the_terminal():
    pages = [page(site=f"\x1b[2J\n{number}", gold=STORY, cleaned=STORY) for number in range(200)]
    table = render(score_pages(pages, 1) | {"downstream": None})
    assert len(table.splitlines()) == SITES_SHOWN + 3
    assert "\x1b" not in table
