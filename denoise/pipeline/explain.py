"""Stages 1 and 3 for one page, keeping what they saw."""

from dataclasses import dataclass, replace
from typing import Any

from denoise.crawl.records import Capture
from denoise.errors import UsageError
from denoise.model.decision import is_in_doubt, opening_odds
from denoise.model.reasons import Reason, main_reasons
from denoise.page.batch import DROP, KEEP
from denoise.page.tree import PageError
from denoise.pipeline.clean import CleanedPages, clean_pages
from denoise.pipeline.parse import ParsedPages, parse_pages
from denoise.pipeline.toolkit import Toolkit
from denoise.site.profile import Profile
from denoise.tables.table import Table

_BY_SELECTOR = {KEEP: Reason("the site's keep selector", 1.0), DROP: Reason("the site's drop selector", -1.0)}


@dataclass(frozen=True)
class Explanation:
    # A row of schemas.CLEANED, with its leaves.
    document: dict[str, Any]
    # The ADMJ of <body>.
    threshold: float
    reasons: list[list[Reason]]
    tables: list[Table]
    table_is_template: list[bool]


def explain(capture: Capture, profile: Profile | None, toolkit: Toolkit) -> Explanation:
    output = toolkit.config.output.model_copy(update={"leaves": True})
    toolkit = replace(toolkit, config=toolkit.config.model_copy(update={"output": output}))
    try:
        parsed = parse_pages([capture], toolkit)
    except PageError as error:
        raise UsageError(f"{capture.url}: {error}") from error
    cleaned = clean_pages(parsed.batch, [profile], toolkit)
    threshold = float(cleaned.bodies.blocks.body_values(cleaned.judgement.site.admj)[0])
    reasons = zip(_reasons(parsed, cleaned, threshold, toolkit), cleaned.bodies.verdict.tolist(), strict=True)
    return Explanation(
        document=cleaned.batch.to_pylist()[0],
        threshold=threshold,
        reasons=[[_BY_SELECTOR[verdict]] if verdict else scored for scored, verdict in reasons],
        tables=[table for table in parsed.tables[0] if isinstance(table, Table)],
        table_is_template=cleaned.is_template.tolist(),
    )


def _reasons(parsed: ParsedPages, cleaned: CleanedPages, threshold: float, toolkit: Toolkit) -> list[list[Reason]]:
    judgement, model = cleaned.judgement, toolkit.model
    if not judgement.measures:
        return [[Reason("its ADMJ against that of <body>", admj - threshold)] for admj in judgement.score.tolist()]
    measures, doubted = judgement.measures, is_in_doubt(judgement.measures)
    shares = {name: share * doubted for name, share in model.site_trees.contributions(measures).items()}
    # The opening odds build up in three steps: the page alone, the discount for repeated text, and the vote.
    alone, discounted = (opening_odds({"prior": p, "path_vote": p}) for p in (parsed.prior, measures["prior"]))
    shares["prior"] += alone
    shares["repeat_share"] += discounted - alone
    shares["path_vote"] += opening_odds(measures) - discounted
    return main_reasons(model.page_trees.contributions(parsed.measures), shares)
