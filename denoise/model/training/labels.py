"""Labels a page's leaves from its gold text."""

from collections import Counter
from collections.abc import Container
from itertools import compress, groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from denoise import views
from denoise.model.features.blocks import Distances
from denoise.model.features.page import PageFeatures
from denoise.page.page import Page
from denoise.page.words import find_words, shingles

# As many as accuracy is measured by.
_RUN_WORDS = 4
# A page teaches nothing if its gold text is mostly not in it.
_LEAST_FOUND = 0.5
# No one leaf outweighs a quarter of a page, and a very short page counts as if it had a few more words.
_HIGHEST_COST, _WORDS_ADDED = 0.25, 50
_NEAR = 8
NO_GOLD_FOUND = "no page has a gold text that is found in it"


class LeafLabels(NamedTuple):
    is_content: NDArray[np.bool_]
    # How much a mistake on each leaf costs its page's F1; 0 on a page without a usable label.
    cost: NDArray[np.float64]
    gold_words: int


def label_leaves(gold: str | None, page: Page, features: PageFeatures) -> LeafLabels:
    wanted = find_words(gold or "").hashes
    counts = [leaf.end_word - leaf.first_word for leaf in page.leaves]
    is_framed = np.array([features.ancestors.is_framed(leaf.index) for leaf in page.leaves], bool)
    in_gold = words_in_gold(
        page.words.hashes, wanted, set(is_framed.repeat(np.array(counts, int)).nonzero()[0].tolist())
    )
    is_content = [2 * sum(in_gold[leaf.first_word : leaf.end_word]) > counts[leaf.index] for leaf in page.leaves]
    _add_short_lines(is_content, gold or "", page, features)
    _add_leftovers(is_content, wanted, page, features)
    # A leaf without words, such as a rule of dashes, goes with its neighbours.
    to_words = Distances([count > 0 for count in counts])
    for leaf, count in enumerate(counts):
        if not count:
            before, after = leaf - to_words.back[leaf], leaf + to_words.on[leaf]
            is_content[leaf] = before >= 0 and after < len(counts) and is_content[before] and is_content[after]
    if page.leaves:
        # Gold texts differ on whether the headline is content. Here it is.
        headline = features.headline
        opens_content = features.is_heading[headline] and any(is_content[headline + 1 : headline + _NEAR])
        is_content[headline] |= opens_content or features.measures.of_page["headline_likeness"] > 0.6
    is_usable = len(wanted) > 0 and max(sum(in_gold), sum(compress(counts, is_content))) >= _LEAST_FOUND * len(wanted)
    cost = np.minimum((np.array(counts) + _RUN_WORDS - 1) * is_usable / (len(wanted) + _WORDS_ADDED), _HIGHEST_COST)
    return LeafLabels(np.array(is_content, bool), cost, len(wanted))


def _add_short_lines(is_content: list[bool], gold: str, page: Page, features: PageFeatures) -> None:
    """A leaf too short for a run of its own, such as a price or "Thanks!", is known as a line of the gold text."""
    lines, to_content = {sum(find_words(line).hashes) for line in gold.split("\n")}, Distances(is_content)
    for index, leaf in enumerate(page.leaves):
        words = page.words.hashes[leaf.first_word : leaf.end_word]
        if 0 < len(words) < _RUN_WORDS and leaf.link_size < leaf.size and sum(words) in lines:
            is_near = min(to_content.back[index], to_content.on[index]) <= 2
            is_content[index] |= is_near or features.texts.copies.sizes[index] == 1


def _add_leftovers(is_content: list[bool], gold: views.Hashes, page: Page, features: PageFeatures) -> None:
    """A card's title and price may be parted by a button on the page, so that no run of the gold text is found.

    What is left of that text goes to the leaves that spell it, those closest to content first.
    """
    words, counts = np.asarray(page.words.hashes), np.diff(features.texts.bounds)
    found = np.ascontiguousarray(words[np.repeat(np.array(is_content, bool), counts)])
    left = bytearray(np.where(words_in_gold(gold, found.data), np.uint64(0), gold).tobytes())
    unclaimed = Counter(np.asarray(gold).tolist()) - Counter(found.tolist())
    to_content = Distances(is_content)
    distances = np.minimum(to_content.back, to_content.on)
    for index in np.argsort(distances, kind="stable").tolist() if unclaimed else ():
        own = words[features.texts.bounds[index] : features.texts.bounds[index + 1]]
        is_telling = len(own) > 1 or (len(own) == 1 and distances[index] <= 1)
        if not is_telling or is_content[index] or features.ancestors.is_framed(index):
            continue
        if all(unclaimed[word] > 0 for word in own.tolist()) and (at := left.find(own.tobytes())) >= 0:
            left[at : at + own.nbytes], is_content[index] = bytes(own.nbytes), True
            unclaimed.subtract(own.tolist())


def words_in_gold(page: views.Hashes, gold: views.Hashes, in_menus: Container[int] = ()) -> list[bool]:
    """Which of a page's words its gold text has.

    Where the page says something more often than the gold does, as with a teaser or a quoted post, the longest
    passages that match are believed first, and those that start in a menu last.
    """
    seen, wanted = (np.asarray(shingles(words, _RUN_WORDS)).tolist() for words in (page, gold))
    unclaimed = Counter(wanted)
    runs = groupby(range(len(seen)), lambda word: seen[word] in unclaimed)
    in_gold = [False] * len(page)
    for run in sorted([list(run) for matches, run in runs if matches], key=lambda run: (run[0] in in_menus, -len(run))):
        passage = seen[run[0] : run[-1] + 1]
        if 2 * sum(unclaimed[shingle] > 0 for shingle in passage) > len(passage):
            unclaimed.subtract(passage)
            in_gold[run[0] : run[-1] + _RUN_WORDS] = [True] * (len(run) + _RUN_WORDS - 1)
    return in_gold
