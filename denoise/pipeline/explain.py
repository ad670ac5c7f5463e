"""The extraction of one page, with what it saw on the way."""

from dataclasses import dataclass
from typing import Any

from denoise.errors import UsageError
from denoise.model.reasons import Reason, main_reasons
from denoise.model.stored import Model
from denoise.page.selectors import DROP, KEEP
from denoise.pipeline.examine import Examination
from denoise.pipeline.extract import doubted, examine_orders, extract
from denoise.pipeline.leaves import counterparts, leaves_of
from denoise.pipeline.orders import Order
from denoise.tables.table import Table

_BY_SELECTOR = {
    KEEP: Reason("the site's only or keep selector", 1.0),
    DROP: Reason("the site's only or drop selector", -1.0),
}
_OUTSIDE = Reason("it lies outside the part of the page that holds this site's content", -1.0)


@dataclass(frozen=True)
class Explanation:
    # A row of schemas.EXTRACTED, with its leaves.
    document: dict[str, Any]
    # The ADMJ of <body>.
    threshold: float
    reasons: list[list[Reason]]
    # Each with the reason why it is left out, or None.
    tables: list[tuple[Table, str | None]]


def explain(order: Order) -> Explanation:
    toolkit = order.toolkit
    row = next(row for batch in extract([order], toolkit) for row in batch.to_pylist() if row["scope"] != "table")
    if row["outcome"] == "rejected":
        raise UsageError(f"{row['url']}: {row['message']}")
    whole = examine_orders([order.as_whole()], toolkit)
    cleaned = examine_orders([order], toolkit) if order.excerpt else whole
    if doubted([order], cleaned)[0]:
        cleaned = whole
    threshold = float(whole.judgement.features.blocks.body_values(whole.judgement.site.admj)[0])
    reasons, tables = _reasons(cleaned, threshold, toolkit.model), cleaned.tables[0]
    return Explanation(
        document=row | {"leaves": leaves_of(whole, cleaned)[0].as_py()},
        threshold=threshold,
        reasons=[reasons[leaf] if leaf >= 0 else [_OUTSIDE] for leaf in counterparts(whole, cleaned).tolist()],
        tables=[*((table, None) for table in tables.tables), *((table, "template") for table in tables.template)],
    )


def _reasons(page: Examination, threshold: float, model: Model) -> list[list[Reason]]:
    judgement = page.judgement
    if judgement.method == "model":
        scored = main_reasons(judgement, model)
    else:
        scored = [[Reason("its ADMJ against that of <body>", admj - threshold)] for admj in judgement.score.tolist()]
    reasons = zip(scored, page.batch.verdict.tolist(), strict=True)
    return [[_BY_SELECTOR[verdict]] if verdict else by_score for by_score, verdict in reasons]
