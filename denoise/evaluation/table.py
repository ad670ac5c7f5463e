"""The result of `denoise evaluate`, as tables for a terminal."""

from collections.abc import Mapping
from typing import Any

from rich.cells import cell_len, set_cell_size

from denoise.report.terminal import printable

SITES_SHOWN = 50
_NAME_WIDTH = 40
_MEASURES = {"mrr": "mean reciprocal rank", "nmi": "NMI", "macro_f1": "macro F1"}


def render(result: Mapping[str, Any]) -> str:
    worst_first = sorted(result["sites"].items(), key=lambda site: site[1]["content"]["f"])
    f_beta = f"F{result['beta']:g}"
    lines = _aligned(
        ["site", "pages", "precision", "recall", f_beta, "template F1", "S/N before", "S/N after"],
        *(_row(name, scores) for name, scores in worst_first[:SITES_SHOWN]),
        _row("overall", result["overall"]),
    )
    if len(worst_first) > SITES_SHOWN:
        lines.append(f"These are the worst {SITES_SHOWN} of {len(worst_first):,} sites; --json has them all.")
    if result["missing"]:
        lines.append(f"Labelled pages that are not in the run, and score 0: {result['missing']:,}.")
    if result["downstream"]:
        lines += ["", *_downstream(result["downstream"])]
    return "\n".join(lines)


def _row(name: str, scores: Mapping[str, Any]) -> list[str]:
    shares = [*scores["content"].values(), scores["template_terms"]["f"]]
    ratios = [_ratio(counts) for counts in scores["signal_to_noise"].values()]
    return [" ".join(printable(name).split()), f"{scores['pages']:,}", *map(_share, shares), *ratios]


def _downstream(tasks: Mapping[str, Any]) -> list[str]:
    rows = [
        [f"{task}: {_MEASURES.get(measure, measure)}", f"{scores['pages']:,}"]
        + [_share(scores[version][measure]) for version in ("raw", "cleaned")]
        for task, scores in tasks.items()
        for measure in scores.get("raw", ())
    ]
    skipped = [f"No {task}: {scores['skipped']}." for task, scores in tasks.items() if "skipped" in scores]
    return (_aligned(["downstream", "pages", "raw", "cleaned"], *rows) if rows else []) + skipped


def _share(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def _ratio(counts: Mapping[str, Any]) -> str:
    if counts["ratio"] is None:
        return "no noise" if counts["content_chars"] else "-"
    return f"{counts['ratio']:.2f}"


def _aligned(*rows: list[str]) -> list[str]:
    """Names to the left and numbers to the right. A Chinese character is two columns wide."""
    name_width, *widths = (max(map(cell_len, column)) for column in zip(*rows, strict=True))
    return [
        "  ".join([set_cell_size(name, min(name_width, _NAME_WIDTH)), *map(str.rjust, cells, widths)]).rstrip()
        for name, *cells in rows
    ]
