"""Puts into words what moved the model most for each leaf."""

import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from denoise.model.decision import final_scores, leaves_in_doubt, opening_odds, opinions
from denoise.model.judgement import Judgement
from denoise.model.odds import log_odds_of
from denoise.model.stored import Model

Floats = NDArray[np.floating[Any]]

_PAGE_ALONE = "prior"
# The first pattern that matches a measure's name gives its topic.
_TOPICS = {
    "taught": "what your labelled pages have at this place",
    r"\w+_worded_as_\w+": "the kind of page",
    r"in_(\w+)_hint": r"whether an ancestor is marked as \1",
    r".*repeat_share.*": "how many of the site's pages repeat this text",
    r"admj.*|\w+_entropy": "its ADMJ",
    r"\w+_(admj|own_prose)|own_prose_before": "how much of the text around it is this page's own",
    r"\w+_vote": "the site's vote on its path",
    r"site_\w+|path_share|ending_share|ending_size": "what its path holds across the site",
    r"\w+_labels?|\w*trusted\w*": "the class names around it",
    r".*(wording|worst_word)": "its wording",
    r"(main_)?list_\w+": "the list that it is in, or the page's main list",
    r".*price.*|.*buy_box.*": "the prices near it",
    r".*link.*": "the share of links in and around it",
    r"in_title|in_description": "its likeness to the title and description",
    r".*headline.*": "its place relative to the headline",
    r"size|line_size|words|(prose|content)_share": "its length",
    r"(number|capital)_share|ends_\w+|\w+_numeric": "its numbers, capitals and punctuation",
    r"\w*tags?\w*|is_\w+|images_before": "its markup",
    r".*cop(y|ies)|\w*path_\w+|ending_\w+": "the page's other leaves at its path",
    r"\w*record_\w+|most_twins": "the repeated blocks that it is part of",
    r"\w+_before|\w+_in_block|since_heading": "its place on the page",
    r"page_\w+": "the kind of page",
    r"(densest|likeliest)_\w+|density": "its distance from the page's main block",
    r"block\d_\w+|section_prior": "the other text in its block",
    r".*": "the leaves next to it",
}
_MOST = 4
_SLIGHT = 0.1


class Reason(NamedTuple):
    text: str
    # Log-odds: above 0 it speaks for keeping the leaf.
    weight: float


def main_reasons(judgement: Judgement, model: Model) -> list[list[Reason]]:
    """For each leaf, the weightiest first."""
    measures, network, trees = judgement.features.measures, model.network, model.site_trees
    if not measures.leaves:
        return []
    moves, rows = np.zeros((measures.leaves, len(trees.measures))), measures.matrix(trees.measures).T
    for leaf in leaves_in_doubt(measures):
        moves[leaf] = trees.contributions(rows[leaf])
    shares: dict[str, Floats] = dict(zip(trees.measures, moves.T, strict=True))
    # The opening odds build up in steps: the page alone, a user's labels, the discount for repeated text, and the vote.
    opening, log_odds = np.vectorize(opening_odds), np.vectorize(log_odds_of)
    alone, taught, discounted = (
        opening(p, p) for p in (opinions(measures, network), judgement.prior, measures["prior"])
    )
    shares[_PAGE_ALONE] += alone
    shares["taught"] = taught - alone + log_odds(judgement.chance) - log_odds(final_scores(measures, trees))
    shares["repeat_share"] += discounted - taught
    shares["path_vote"] += opening(measures["prior"], measures["path_vote"]) - discounted
    return _by_topic(network.contributions(measures.matrix(network.measures).T), shares)


def _by_topic(page_shares: dict[str, Floats], site_shares: dict[str, Floats]) -> list[list[Reason]]:
    """What is owed to the page's own opinion is shared out among the measures that pushed it that way."""
    debt = site_shares[_PAGE_ALONE]
    agreeing = {name: np.maximum(share * np.sign(debt), 0) for name, share in page_shares.items()}
    whole = np.maximum(sum(agreeing.values()), 1e-9)
    shares: list[tuple[str, Floats]] = [(name, debt * share / whole) for name, share in agreeing.items()]
    shares += [(name, share) for name, share in site_shares.items() if name != _PAGE_ALONE]
    by_topic: dict[str, Floats] = {}
    for name, share in shares:
        topic = next(match.expand(text) for pattern, text in _TOPICS.items() if (match := re.fullmatch(pattern, name)))
        by_topic[topic] = by_topic.get(topic, 0) + share
    topics, weights = list(by_topic), np.array(list(by_topic.values())).T
    return [
        [Reason(topics[i], float(row[i])) for i in np.argsort(-np.abs(row))[:_MOST] if abs(row[i]) >= _SLIGHT]
        for row in weights
    ]
