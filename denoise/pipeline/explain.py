"""The extraction of one page, with what it saw on the way."""

from dataclasses import dataclass
from typing import Any

from denoise.errors import UsageError
from denoise.model.reasons import Reason, main_reasons
from denoise.model.stored import Model
from denoise.page.selectors import DROP, KEEP
from denoise.page.tree import PageError
from denoise.pipeline.documents import document_row, leaf_rows
from denoise.pipeline.examine import Examination, examine
from denoise.pipeline.pending import PendingPage
from denoise.tables.table import Table

_BY_SELECTOR = {
    KEEP: Reason("the site's only or keep selector", 1.0),
    DROP: Reason("the site's only or drop selector", -1.0),
}


@dataclass(frozen=True)
class Explanation:
    # A row of schemas.EXTRACTED, with its leaves.
    document: dict[str, Any]
    # The ADMJ of <body>.
    threshold: float
    reasons: list[list[Reason]]
    # Each with the reason why it is left out, or None.
    tables: list[tuple[Table, str | None]]


def explain(pending: PendingPage) -> Explanation:
    try:
        found = examine(pending)
        document = document_row(pending, found)
    except PageError as error:
        raise UsageError(f"{pending.capture.url}: {error}") from error
    threshold, tables = found.judgement.features.blocks.body_value(found.judgement.site.admj), found.tables
    return Explanation(
        document=document | {"leaves": leaf_rows(found)},
        threshold=threshold,
        reasons=_reasons(found, threshold, pending.resources.model),
        tables=[*((table, None) for table in tables.tables), *((table, "template") for table in tables.template)],
    )


def _reasons(found: Examination, threshold: float, model: Model) -> list[list[Reason]]:
    judgement = found.judgement
    if judgement.method == "model":
        scored = main_reasons(judgement, model)
    else:
        scored = [[Reason("its ADMJ against that of <body>", admj - threshold)] for admj in judgement.score]
    return [[_BY_SELECTOR[leaf.verdict]] if leaf.verdict else scored[leaf.index] for leaf in found.page.leaves]
