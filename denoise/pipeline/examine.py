"""The steps from a capture to all that is decided about it, in their one order."""

from dataclasses import dataclass, replace

from denoise.fields import Fields, read_fields
from denoise.metadata import Metadata, read_metadata
from denoise.model.judgement import Judgement, Opinion, Outcome, form_opinion, judge, settle
from denoise.page.page import Page
from denoise.page.tree import parse_tree
from denoise.page_types import CONTENT_TYPES
from denoise.pipeline.pending import PendingPage
from denoise.render.headline import without_second_headline
from denoise.tables.find import Findings, tables_of_page
from denoise.tables.standing import Standing
from denoise.turns import Steps, finish


@dataclass(frozen=True)
class Examination:
    page: Page
    judgement: Judgement
    outcome: Outcome
    # The leaves of the document.
    kept: list[bool]
    metadata: Metadata
    fields: Fields
    tables: Findings
    # Whether a change to a part of the page that is usually idle could change all this.
    rests_on_all_bytes: bool

    @property
    def has_content(self) -> bool:
        return self.outcome.page_type in CONTENT_TYPES

    @property
    def telling_noise(self) -> str:
        """A list of one or two items can be lost to a sidebar. Such pages then share their text, and are no wall."""
        leaves = self.page.leaves if self.outcome.page_type == "listing" else []
        return "".join(f"\n{leaf.text}" for leaf in leaves if not self.kept[leaf.index])


def examine(pending: PendingPage) -> Examination:
    """Raises PageError if the page cannot be read whole."""
    return finish(examining(pending))


def examining(pending: PendingPage) -> Steps[Examination]:
    found = yield from _steps(pending, pending.body)
    # A page that has nothing but a box of headlines may be the list of them.
    if pending.body is not pending.capture.body and not (found.has_content and any(found.kept)):
        found = yield from _steps(pending, pending.capture.body)
        return replace(found, rests_on_all_bytes=True)
    return found


def _steps(pending: PendingPage, body: bytes) -> Steps[Examination]:
    config, model, profile = pending.resources.config, pending.resources.model, pending.profile
    opinion = yield from _opinion(pending, body)
    yield
    judgement = judge(opinion, profile, model, config.method)
    page = judgement.page
    yield
    tables = tables_of_page(page, Standing(judgement.kept, judgement.site.is_template), config.tables)
    yield
    outcome = settle(judgement, [table.cells for table in tables.tables], model)
    yield
    habits = profile.habits if profile else {}
    metadata = read_metadata(page, judgement.chance, habits, page_type=outcome.page_type)
    yield
    fields = read_fields(page, outcome.page_type, judgement.chance, metadata, habits)
    kept = fields.narrow(page, without_second_headline(page, outcome.kept))
    rests_on_all_bytes = outcome.has_read_source or metadata.rests_on_scripts
    return Examination(page, judgement, outcome, kept, metadata, fields, tables, rests_on_all_bytes)


def _opinion(pending: PendingPage, body: bytes) -> Steps[Opinion]:
    capture, resources, profile = pending.capture, pending.resources, pending.profile
    is_rough = bool(profile and profile.is_rough)
    if pending.parsed and body is capture.body and not is_rough:
        return pending.parsed
    capture = capture if body is capture.body else replace(capture, body=body)
    root = parse_tree(capture)
    yield
    page = Page(capture, root, resources.config.sites)
    yield
    segmenter = resources.segmenter if profile or pending.keeps_outline else None
    return (yield from form_opinion(page, resources.model, segmenter, is_rough))
