# cython: infer_types=True
"""A page's outline: its leaves and keywords as hashes. It is all that counting needs, and holds no text."""

from __future__ import annotations

import cython
import numpy as np
import xxhash

from denoise import views
from denoise.page.nodes import Leaf, Node
from denoise.page.page import Page
from denoise.page.words import mix
from denoise.site.keywords import Segmenter, find_keywords
from denoise.site.packing import pack, unpack

# How profiles/samples stores a leaf, and one use of a keyword.
_HASHES, _NUMBERS = ("path", "ending", "text"), ("size", "link_size", "prior")
_LEAF = np.dtype([(name, "u1" if name == "prior" else "<u4") for name in _HASHES + _NUMBERS])
_KEYWORD = np.dtype([("leaf", "<u4"), ("key", "<u4")])

PRIOR_STEPS = 255
_SURELY_NOISE = cython.declare(cython.double, 0.2)
_ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
_HALF_THE_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFF)


@cython.final
@cython.cclass
class Outline:
    """Its hashes have 32 bits."""

    leaves: cython.int
    # For each leaf. An ending is the path's last step and its parent's, which layouts of one site often share.
    paths: views.Hashes
    endings: views.Hashes
    texts: views.Hashes
    sizes: views.Ints
    link_sizes: views.Ints
    # Each leaf's chance of being content, judged from its page alone, in PRIOR_STEPS.
    priors: views.Ints
    # For each use of a keyword: a hash of the word at its leaf's path, and that leaf.
    keywords: views.Hashes
    keyword_leaves: views.Ints
    # The same for one article under several URLs.
    article: cython.longlong
    # The leaf that is most likely the headline. Folders before format 3 do not say: there it is -1.
    headline: cython.int
    # Before format 3, a long word was known by its rough hash.
    is_rough: cython.bint
    _whole_texts: views.Hashes

    def add_opinions(self, prior: views.Doubles, title: cython.ulonglong, headline: cython.int) -> None:
        """`title` is a hash of the page's title."""
        likely: cython.ulonglong = 0
        every: cython.ulonglong = 0
        steps: float = PRIOR_STEPS
        for leaf in range(self.leaves):
            self.priors[leaf] = int(prior[leaf] * steps + 0.5)
            every = every + self._whole_texts[leaf] & _ALL_BITS
            if prior[leaf] > _SURELY_NOISE:
                likely = likely + self._whole_texts[leaf] & _ALL_BITS
        article = (likely or every) + title & _ALL_BITS
        self.article = int.from_bytes(article.to_bytes(8, "little"), "little", signed=True)
        self.headline = headline

    def to_bytes(self) -> bytes:
        leaves, keywords = np.empty(self.leaves, _LEAF), np.empty(len(self.keywords), _KEYWORD)
        leaves["path"], leaves["ending"], leaves["text"] = self.paths, self.endings, self.texts
        leaves["size"], leaves["link_size"], leaves["prior"] = self.sizes, self.link_sizes, self.priors
        keywords["leaf"], keywords["key"] = self.keyword_leaves, self.keywords
        article, headline = np.array([self.article, self.headline], "<i8")
        parts = article.tobytes(), leaves.tobytes(), keywords.tobytes()
        return pack(*parts) if self.is_rough else pack(*parts, headline.tobytes())


def read_outline(stored: bytes) -> Outline:
    article, packed_leaves, packed_keywords, *headline = unpack(stored)
    leaves, keywords = np.frombuffer(packed_leaves, _LEAF), np.frombuffer(packed_keywords, _KEYWORD)
    outline = Outline()
    outline.leaves = len(leaves)
    outline.paths, outline.endings, outline.texts = [leaves[name].astype(np.uint64).data for name in _HASHES]
    outline.sizes, outline.link_sizes, outline.priors = [leaves[name].astype(np.int32).data for name in _NUMBERS]
    outline.keywords = keywords["key"].astype(np.uint64).data
    outline.keyword_leaves = keywords["leaf"].astype(np.int32).data
    outline.article = int.from_bytes(article, "little", signed=True)
    outline.headline = int.from_bytes(headline[0], "little", signed=True) if headline else -1
    outline.is_rough = not headline
    return outline


def outline_of(page: Page, segmenter: Segmenter | None, is_rough: cython.bint = False) -> Outline:
    """It has no opinions yet. A page that is compared with no other needs no segmenter."""
    outline, count = Outline(), len(page.leaves)
    outline.leaves, outline.is_rough = count, is_rough
    outline.paths, outline.endings = views.zero_hashes(count), views.zero_hashes(count)
    outline.texts, outline._whole_texts = views.zero_hashes(count), views.zero_hashes(count)
    outline.sizes, outline.link_sizes = views.zero_ints(count), views.zero_ints(count)
    outline.priors = views.zero_ints(count)
    word_bounds: views.Ints = views.zero_ints(count + 1)
    for leaf in page.leaves:
        outline.paths[leaf.index], outline.endings[leaf.index] = leaf.path >> 32, ending_of(page, leaf) >> 32
        outline.sizes[leaf.index], outline.link_sizes[leaf.index] = leaf.size, leaf.link_size
        word_bounds[leaf.index + 1] = leaf.end_word
    hashes: views.Hashes = page.words.rough_hashes if is_rough else page.words.hashes
    if segmenter:
        hashes = find_keywords(page.words, hashes, word_bounds, segmenter)
    _add_keywords(outline, page, hashes)
    return outline


@cython.ccall
def step_of(node: Node) -> cython.ulonglong:
    """Stands for a node's tag and name."""
    return node.name + node.code & _ALL_BITS


@cython.ccall
def ending_of(page: Page, leaf: Leaf) -> cython.ulonglong:
    return mix(mix(step_of(leaf.node)) + step_of(page.nodes[leaf.node.parent]) & _ALL_BITS)


@cython.cfunc
def _add_keywords(outline: Outline, page: Page, hashes: views.Hashes) -> cython.void:
    keys: views.Hashes = views.zero_hashes(len(hashes) + outline.leaves)
    leaves: views.Ints = views.zero_ints(len(keys))
    uses: cython.int = 0
    for leaf in page.leaves:
        text: cython.ulonglong = 0
        path = outline.paths[leaf.index]
        for word in range(leaf.first_word, leaf.end_word):
            if hashes[word]:
                text = text + hashes[word] & _ALL_BITS
                keys[uses], leaves[uses] = (hashes[word] >> 32) + path & _HALF_THE_BITS, leaf.index
                uses += 1
        if leaf.first_word == leaf.end_word:
            text = _hash_of_signs(leaf)
            keys[uses], leaves[uses] = (text >> 32) + path & _HALF_THE_BITS, leaf.index
            uses += 1
        outline._whole_texts[leaf.index], outline.texts[leaf.index] = mix(text), mix(text) >> 32
    outline.keywords, outline.keyword_leaves = keys[:uses], leaves[:uses]


@cython.cfunc
def _hash_of_signs(leaf: Leaf) -> cython.ulonglong:
    """A leaf without words is its own keyword. Stored outlines have it with these marks for a link and for its end."""
    marked = f"\x01{leaf.text}\x02\0" if leaf.link_size == leaf.size else f"{leaf.text}\0"
    return xxhash.xxh3_64_intdigest(marked.encode())
