# cython: infer_types=True
"""Where the structure of a page overrules the scores of single leaves. `keep_` and `drop_` work in place."""

from __future__ import annotations

import re
from collections.abc import Sequence

import cython

from denoise import views
from denoise.model.features.blocks import FAR, Distances, Totals
from denoise.model.features.page import PageFeatures
from denoise.page.hints import Hint
from denoise.page.page import Page
from denoise.page.selectors import KEEP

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
_NEIGHBOUR = re.compile(
    r"\W{0,3}(?:[上下前后後]一[条條篇则則个页頁](?:文章|新闻)?|(?:previous|next) (?:post|article|story))\s?(?:[:：]|$)",
    re.IGNORECASE,
)
_INSTALMENT = re.compile(r"(?i)(?:ou )?\d\d?\s?(?:x|cuotas|parcelas)\s(?:\w+ ){0,2}de\s[A-Z]{0,2}\$\s?\d")
_STANDFIRST = re.compile(
    r"(?i)stand-?first|sub[-_]?(?:title|head|hed)|(?<![a-z])(?:dek|deck|lea?de?|chap[oô]|chapeau|intro)(?![a-z])"
)
_NO_STANDFIRST = Hint.BYLINE | Hint.CAPTION | Hint.ADVERT | Hint.SHARING
_LEAVES_OF_A_HEADER, _LEAVES_BEFORE_THE_BODY, _SHORTEST_STANDFIRST = 5, 30, 30
_LONGEST_GAP = 20
_FAINTLY, _HARDLY, _LIKELY, _SURE = 0.09, 0.25, 0.65, 0.92
_SHORTEST_PARAGRAPH, _SHORTEST_STORY = 60, 200


def drop_other_articles(features: PageFeatures, kept: list[bool], chance: views.Doubles) -> None:
    """Once the headline's <article> has given some text, other articles and comments get no benefit of the doubt.

    A forum's posts and a listing's items do.
    """
    measures, own_size = features.measures, 0.0
    in_article: views.Doubles = measures.column("in_headline_article")
    for leaf in range(features.leaves):
        if kept[leaf] and in_article[leaf] > 0:
            own_size += features.size[leaf]
    if own_size <= _SHORTEST_STORY or measures.of_page["page_worded_as_forum"] > _HARDLY:
        return
    for leaf in range(features.leaves):
        if kept[leaf] and in_article[leaf] <= 0 and chance[leaf] < _LIKELY:
            is_article = in_article[leaf] < 0 and measures.get("outer_record_twins", leaf) <= 2
            kept[leaf] = not (is_article or measures.get("in_comment_hint", leaf) > 0)


def keep_standfirst(page: Page, features: PageFeatures, kept: list[bool], chance: views.Doubles) -> None:
    """A sentence between an article's headline and its body sums it up. Gold texts often lack it."""
    measures, headline = features.measures, features.headline
    if measures.of_page["page_worded_as_article"] + measures.of_page["page_worded_as_service"] < 0.5:
        return
    for leaf in page.leaves[headline + 1 : headline + _LEAVES_OF_A_HEADER]:
        at = leaf.index
        if kept[at] and leaf.size > _SHORTEST_STORY // 2:
            return
        if kept[at] or leaf.size < _SHORTEST_STANDFIRST or leaf.link_size or measures.get("repeat_share", at) > _HARDLY:
            continue
        is_named = _STANDFIRST.search(f"{leaf.node.classes.text} {page.nodes[leaf.node.parent].classes.text}")
        is_credit = features.texts.is_numeric[at] or measures.get("capital_share", at) > 0.5
        is_apart = leaf.node.hints & _NO_STANDFIRST or measures.get("is_labelled", at) or is_credit
        is_likely = chance[at] > _HARDLY or measures.get("in_description", at) > 0.5
        if is_named or (is_likely and not is_apart):
            # Some sites show the body's own opening there.
            body = [each.text for each in page.leaves[at : at + _LEAVES_BEFORE_THE_BODY] if kept[each.index]]
            kept[at] = bool(body) and leaf.text[:_SHORTEST_STANDFIRST] not in " ".join(body)
            return


def keep_gaps(features: PageFeatures, kept: list[bool], chance: views.Doubles) -> None:
    """What stands between two sure paragraphs of one block needs less to speak for it: a list, code or a caption."""
    # For each block, the leaf after its latest sure paragraph.
    after: views.Ints = views.zero_ints(len(features.blocks.all))
    for leaf in range(features.leaves):
        if chance[leaf] > _LIKELY and features.size[leaf] > _SHORTEST_PARAGRAPH:
            block = features.blocks.of_leaf[leaf].index
            if after[block] and leaf - after[block] <= _LONGEST_GAP:
                for between in range(after[block], leaf):
                    if not kept[between] and chance[between] > _FAINTLY and features.link_share[between] < 0.5:
                        is_repeated = features.measures.get("repeat_share", between) > _HARDLY
                        kept[between] = not (is_repeated and features.size[between] > _SHORTEST_PARAGRAPH)
            after[block] = leaf + 1


def keep_ending(features: PageFeatures, kept: list[bool], chance: views.Doubles) -> None:
    """A last paragraph that is set apart looks like an appeal to the reader, but other pages would repeat that."""
    measures, of_leaf = features.measures, features.blocks.of_leaf
    for leaf in range(1, features.leaves):
        follows_body: cython.bint = kept[leaf - 1] and chance[leaf - 1] > _LIKELY and of_leaf[leaf - 1] is of_leaf[leaf]
        if kept[leaf] or not follows_body or chance[leaf] < _FAINTLY or features.link_share[leaf]:
            continue
        is_own = measures.get("path_share", leaf) > 0.5 and not measures.get("repeat_share", leaf)
        kept[leaf] = is_own and (measures.get("ends_sentence", leaf) > 0 or features.texts.is_price[leaf])


def keep_footnotes(page: Page, kept: list[bool], chance: views.Doubles) -> None:
    """A doubtful note stays if the kept text points to it."""
    targets = set()
    for piece in page.pieces:
        if piece.footnote_mark and piece.link and kept[piece.leaf]:
            targets.add(page.nodes[piece.link].get("href").removeprefix("#"))
    for node in page.nodes if targets else page.nodes[:0]:
        if node.id.text and node.id.text in targets and node.end_leaf - node.first_leaf <= _LONGEST_GAP:
            for leaf in range(node.first_leaf, node.end_leaf):
                kept[leaf] = kept[leaf] or chance[leaf] > _HARDLY


def keep_exceptions(
    page: Page, features: PageFeatures, kept: list[bool], chance: views.Doubles, exceptions: list[int]
) -> None:
    """The site's vote on a path that always says "In stock" is no vote on "Sold out". Beside kept text, that stays."""
    for leaf in exceptions:
        line, is_name = page.leaves[leaf], features.measures.get("capital_share", leaf) > 0.6
        # Nearly all of a site's pages may also have one author, or no comments.
        may_be_credit = is_name or line.node.hints & _NO_STANDFIRST or features.texts.is_numeric[leaf]
        needed = _HARDLY if may_be_credit else _FAINTLY / 2
        if chance[leaf] > needed and not line.links and any(kept[max(leaf - 2, 0) : leaf + 2]):
            kept[leaf] = True


def drop_asides(page: Page, kept: list[bool], chance: views.Doubles) -> None:
    """Disclaimers, instalment plans and lines such as "Read more: <link>" are noise, on which the model is torn."""
    for leaf in page.leaves:
        if kept[leaf.index]:
            is_pointer: cython.bint = 2 * leaf.link_size > leaf.size and _POINTER.match(leaf.text) is not None
            is_disclaimer: cython.bint = chance[leaf.index] < _SURE and _DISCLAIMER.match(leaf.text) is not None
            kept[leaf.index] = not (is_pointer or is_disclaimer or _INSTALMENT.match(leaf.text))
    # The label of the previous or next article may have its link in a leaf of its own.
    for leaf in page.leaves:
        beside: cython.int = min(leaf.index + 1, len(kept) - 1)
        if leaf.size > _SHORTEST_STORY or not (kept[leaf.index] or kept[beside]):
            continue
        may_lead_on = leaf.links > 0 or page.leaves[beside].links > 0 or "一" in leaf.text
        if may_lead_on and (found := _NEIGHBOUR.match(leaf.text)):
            is_bare = found.end() == len(leaf.text)
            kept[leaf.index] = False
            kept[beside] = kept[beside] and not (is_bare and page.leaves[beside].links)


def keep_headings(features: PageFeatures, kept: list[bool]) -> None:
    """Headings between kept paragraphs are kept. One that is a link is a teaser, unless it opens an item of a list."""
    measures, is_body, headings = features.measures, [True] * features.leaves, []
    # In a thread they are the posts' subjects and authors.
    if measures.of_page["page_worded_as_forum"] > 0.5:
        return
    for leaf in range(features.leaves):
        if features.is_heading[leaf]:
            block = features.blocks.of_leaf[leaf]
            opens_item: cython.bint = (
                leaf == block.first and block.children > 1 and measures.get("record_twins", leaf) > 2
            )
            if opens_item or measures.get("line_link_share", leaf) < 0.5:
                is_body[leaf] = False
                headings.append((leaf, opens_item))
    to_body = Distances(is_body)
    for heading, opens in headings:
        back, on = to_body.back[heading], to_body.on[heading]
        if on < FAR and kept[heading + on] and (opens or (back < FAR and kept[heading - back])):
            kept[heading] = True


def leaves_of_tables(page: Page, tables: Sequence[Sequence[tuple[int, int]]]) -> list[tuple[int, int]]:
    """The first leaf and the end of each run of leaves that lie in the cells of one table."""
    table_of_cell = {cell: number for number, cells in enumerate(tables, 1) for cell, _ in cells}
    if not table_of_cell:
        return []
    runs, first, table = [], 0, 0
    for leaf in page.leaves:
        here: cython.int = table_of_cell.get(leaf.node.cell, 0)
        if here != table:
            if table:
                runs.append((first, leaf.index))
            first, table = leaf.index, here
    return [*runs, (first, len(page.leaves))] if table else runs


def keep_whole_tables(features: PageFeatures, kept: list[bool], tables: list[tuple[int, int]]) -> None:
    """Half a data table is of no use. It is kept if a third of it is, or most of the text round it; else dropped."""
    blocks, size, kept_size, at_first = features.blocks, features.size_totals, Totals(features.leaves), kept.copy()
    for leaf in range(features.leaves):
        kept_size.add(features.size[leaf] if kept[leaf] else 0.0)
    for first, end in tables:
        own_size, own_kept = size.between(first, end), kept_size.between(first, end)
        # From a cell through its row, section and table.
        around = blocks.of_leaf[first]
        for _ in range(4):
            if around.first >= first and around.end <= end:
                around = blocks.around(around)
        is_in_content = around.index != 0 and 2 * (kept_size.within(around) - own_kept) > size.within(around) - own_size
        is_amid_content = first > 0 and end < features.leaves and at_first[first - 1] and at_first[end]
        is_wanted = 3 * own_kept > min(own_size, kept_size.whole) or is_in_content or is_amid_content
        kept[first:end] = [is_wanted] * (end - first)


def with_selectors(page: Page, kept: list[bool]) -> list[bool]:
    return [leaf.verdict == KEEP if leaf.verdict else kept[leaf.index] for leaf in page.leaves]


def sure_of_selectors(page: Page, chance: views.Doubles) -> views.Doubles:
    """Where a selector has spoken there is no doubt."""
    score: views.Doubles = views.zero_doubles(len(page.leaves))
    for leaf in page.leaves:
        score[leaf.index] = float(leaf.verdict == KEEP) if leaf.verdict else chance[leaf.index]
    return score
