"""Where the structure of a page overrules the scores of single leaves."""

import re

import numpy as np

from denoise.arrays import Bools, Floats, Ints, changes, owners, run_bounds, sums_between
from denoise.model.features.blocks import FAR, Blocks
from denoise.model.features.text import Measures
from denoise.page.elements import Elements
from denoise.page.leaves import Leaves
from denoise.page.tags import CODES

_POINTER = re.compile(
    r"\W{0,3}(?:read (?:more|also|next|this)|also (?:read|see)|related(?: (?:stor|article|read|post|news|cover)\w*)?"
    r"|recommended|don.t miss|must.read|more on this\b.{0,8}|you (?:may|might) (?:also )?like|lesen sie auch"
    r"|auch interessant|mehr zum thema|(?:à )?lire (?:aussi|également)|le[ae]r? (?:también|más)|te puede interesar"
    r"|leia (?:mais|também)|leggi anche|lees ook|czytaj (?:też|także|również)|baca juga|читайте (?:также|також)"
    r"|相关阅读|延伸阅读|推荐阅读|関連記事)\s?[:：|»>–—】-]",
    re.IGNORECASE,
)
_DISCLAIMER = re.compile(
    r"\W{0,3}(?:(?:免责|免責|特别|版权|郑重|本站|本网)?[声聲]明|风险提示|disclaimer|haftungsausschluss)\s?[:：】\]]",
    re.IGNORECASE,
)
_HARDLY, _LIKELY, _SURE = 0.25, 0.65, 0.92
_MOST_PAGES, _RARE_LAYOUT, _SLIGHT_SHARE = 0.65, 0.5, 0.25
_SHORTEST_NOTICE, _SHORTEST_STORY = 60, 200


def with_whole_tables(blocks: Blocks, kept: Bools, table: Ints, size: Ints) -> Bools:
    """Half a data table is of no use. It is kept if a third of it is, or most of the text round it; else dropped."""
    bounds = run_bounds((changes(table) | changes(blocks.leaf_page)).cumsum())
    first, end = bounds[:-1], bounds[1:]
    own_size, own_kept = sums_between(size, bounds), sums_between(size * kept, bounds)
    # From a cell through its row, section and table.
    around = blocks.of_leaf[first]
    for _ in range(4):
        around = np.where((blocks.first[around] >= first) & (blocks.end[around] <= end), blocks.parent[around], around)
    is_among_content = 2 * (blocks.sums(size * kept)[around] - own_kept) > blocks.sums(size)[around] - own_size
    is_wanted = (3 * own_kept > np.minimum(own_size, blocks.page_sums(size * kept)[first])) | (
        is_among_content & ~blocks.is_root[around]
    )
    is_wanted |= (blocks.neighbour(kept, -1)[first] > 0) & (blocks.neighbour(kept, 1)[end - 1] > 0)
    return np.where(table > 0, is_wanted[owners(bounds)], kept)


def with_headings(blocks: Blocks, kept: Bools, measures: Measures) -> Bools:
    """Headings between kept paragraphs are kept. One that is a link is a teaser, unless it opens an item of a list."""
    opens_item = (measures["place_in_block"] == 0) & (measures["record_twins"] > 2) & (measures["block1_children"] > 1)
    is_heading = measures["is_heading"] & ((measures["line_link_share"] < 0.5) | opens_item)
    (back, on), place = blocks.distances_to(~is_heading), np.arange(len(kept))
    follows_kept, precedes_kept = (kept.take(place + step, mode="clip") & (abs(step) < FAR) for step in (-back, on))
    return np.asarray(kept | is_heading & precedes_kept & (follows_kept | opens_item))


def with_captions(blocks: Blocks, kept: Bools, elements: Elements, leaves: Leaves, chance: Floats) -> Bools:
    """Gold texts disagree about captions, so the model is torn. One amid kept text stays, and its picture with it."""
    is_caption = elements.within(elements.tag == CODES["figcaption"])[leaves.block] & (chance > _HARDLY)
    return np.asarray(kept | is_caption & (blocks.neighbour(kept, -1) > 0) & (blocks.neighbour(kept, 1) > 0))


def without_asides(kept: Bools, leaves: Leaves, chance: Floats) -> Bools:
    """Disclaimers and lines such as "Read more: <link>" are noise. Gold texts often keep them, so the model is torn."""
    kept = kept.copy()
    for pattern, is_suspect in ((_POINTER, 2 * leaves.link_size > leaves.size), (_DISCLAIMER, chance < _SURE)):
        kept[[leaf for leaf in (kept & is_suspect).nonzero()[0] if pattern.match(leaves.texts[leaf])]] = False
    return kept


def without_other_articles(blocks: Blocks, kept: Bools, measures: Measures, chance: Floats) -> Bools:
    """Once the headline's <article> has given some text, other articles and comments get no benefit of the doubt.

    A forum's posts and a listing's items do.
    """
    has_own = blocks.page_sums(measures["size"] * (kept & (measures["in_headline_article"] > 0))) > _SHORTEST_STORY
    is_article = (measures["in_headline_article"] < 0) & (measures["outer_record_twins"] <= 2)
    is_comment = (measures["in_headline_article"] <= 0) & (measures["in_comment_hint"] > 0)
    is_other = has_own & (is_article | is_comment) & (measures["page_worded_as_forum"] <= _HARDLY)
    return np.asarray(kept & ~(is_other & (chance < _LIKELY)))


def without_site_notices(blocks: Blocks, kept: Bools, measures: Measures) -> Bools:
    """A sentence that most of a site's pages have is template also in a layout that few of them use.

    Unless it is much of the page: that is the article which every sidebar quotes.
    """
    size = measures["size"]
    is_sentence = measures["ends_sentence"] & (size > _SHORTEST_NOTICE) & ~measures["is_code"]
    is_notice = kept & is_sentence & (measures["repeat_share"] > _MOST_PAGES) & (measures["path_share"] < _RARE_LAYOUT)
    is_slight = blocks.page_sums(size * is_notice) < _SLIGHT_SHARE * blocks.page_sums(size * kept)
    return np.asarray(kept & ~(is_notice & is_slight))
