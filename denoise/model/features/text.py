# cython: infer_types=True
"""Measures of each leaf's own text: the shapes of its words, and what it shares with the title and the description."""

from __future__ import annotations

import re

import cython

from denoise import views
from denoise.model.features.blocks import Groups
from denoise.model.features.measures import Measures, ratio
from denoise.page.nodes import Leaf
from denoise.page.page import Page
from denoise.page.words import Words, mix

# Dates, prices and counts have so many numbers among their words.
_NUMERIC_SHARE = cython.declare(cython.double, 0.2)
# Stands for the word before the first.
_OPENING = cython.declare(cython.ulonglong, 0x5555_5555_5555_5555)
_ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
# The title's and the description's words are marked in a table of this many bits. One in a hundred matches by chance.
_SLOT_BITS = cython.declare(cython.int, 12)
_WORDS_OF_A_PRICE = cython.declare(cython.int, 12)
_LONGEST_LABEL = cython.declare(cython.int, 30)
_CURRENCY_IN_LETTERS = re.compile(r"\b(?:USD|EUR|GBP|CHF|AUD|CAD|INR|Rs|Rp|RM|KSh|kr|Kč|zł|lei|Ft|TL|руб|грн)\b")


@cython.final
@cython.cclass
class Texts:
    """The words of a page's leaves, by their rough hashes."""

    # Leaf i has the words from `bounds[i]` to `bounds[i + 1] - 1`.
    bounds: views.Ints
    # For each word: its hash, which is alike for numbers of one length; and a hash of that with the word before.
    terms: views.Hashes
    pairs: views.Hashes
    # For each leaf: a hash of its words, and the leaves that have the same.
    hashes: views.Hashes
    copies: Groups
    is_numeric: list[bool]
    is_price: list[bool]
    # From 0 to 1, how well each leaf and the title cover each other.
    title_match: views.Doubles

    def __init__(self, page: Page, title: Words, description: Words, measures: Measures) -> None:
        count = len(page.leaves)
        self.bounds, self.hashes = views.zero_ints(count + 1), views.zero_hashes(count)
        self.terms, self.pairs = views.zero_hashes(page.words.count), views.zero_hashes(page.words.count)
        self.is_numeric, self.is_price, self.title_match = [], [], views.zero_doubles(count)
        for leaf in page.leaves:
            self._read_words(page.words, leaf, measures)
            _put_closing(page, leaf, measures)
        # A page may hold a text once for wide screens and again for narrow ones.
        self.copies = Groups(self.hashes)
        for index in range(count):
            measures.put("copies", index, self.copies.sizes[index])
            measures.put("since_first_copy", index, index - self.copies.first[index])
        self._compare(page, title, description, measures)

    def forget_words(self) -> None:
        """They take 16 bytes a word, and only training reads them again."""
        self.terms = self.pairs = views.zero_hashes(0)

    @cython.ccall
    def words_in(self, leaf: cython.int) -> cython.int:
        return self.bounds[leaf + 1] - self.bounds[leaf]

    @cython.cfunc
    def _read_words(self, words: Words, leaf: Leaf, measures: Measures) -> cython.void:
        numbers = 0
        capitals: cython.int = 0
        whole: cython.ulonglong = 0
        previous: cython.ulonglong = _OPENING
        for word in range(leaf.first_word, leaf.end_word):
            term, initial = words.rough_hashes[word], words.initials[word]
            whole = whole + term & _ALL_BITS
            if ord("0") <= initial <= ord("9"):
                term = mix(words.sizes[word])
                numbers += 1
            capitals += ord("A") <= initial <= ord("Z")
            self.terms[word], self.pairs[word] = term, term + previous & _ALL_BITS
            previous = term << 1 & _ALL_BITS
        index, count = leaf.index, leaf.end_word - leaf.first_word
        self.bounds[index + 1], self.hashes[index] = leaf.end_word, mix(whole)
        is_numeric: cython.bint = ratio(numbers, count) > _NUMERIC_SHARE
        is_price: cython.bint = numbers > 0 and count <= _WORDS_OF_A_PRICE and _has_currency(leaf.text)
        self.is_numeric.append(is_numeric)
        self.is_price.append(is_price)
        measures.put("words", index, count)
        measures.put("number_share", index, ratio(numbers, count))
        measures.put("capital_share", index, ratio(capitals, count))

    @cython.cfunc
    def _compare(self, page: Page, title: Words, description: Words, measures: Measures) -> cython.void:
        shift = 64 - _SLOT_BITS
        is_titled: views.Bytes = views.zero_bytes(1 << _SLOT_BITS)
        is_described: views.Bytes = views.zero_bytes(1 << _SLOT_BITS)
        for word in range(title.count):
            is_titled[title.rough_hashes[word] >> shift] = 1
        for word in range(description.count):
            previous = description.rough_hashes[word - 1] << 1 if word else _OPENING
            is_described[(description.rough_hashes[word] + previous & _ALL_BITS) >> shift] = 1
        for leaf in page.leaves:
            titled = described = 0
            for word in range(leaf.first_word, leaf.end_word):
                titled += is_titled[page.words.rough_hashes[word] >> shift]
                described += is_described[self.pairs[word] >> shift]
            count = leaf.end_word - leaf.first_word
            measures.put("in_description", leaf.index, described / (min(count, 25) + 2))
            measures.put("in_title", leaf.index, titled / (count + 1))
            self.title_match[leaf.index] = titled / (count + 1) * min(ratio(titled, title.count), 1.0)


@cython.cfunc
def _put_closing(page: Page, leaf: Leaf, measures: Measures) -> cython.void:
    ends_link: cython.bint = page.pieces[leaf.end_piece - 1].link != 0
    last: cython.Py_UCS4 = " " if ends_link or not leaf.text else leaf.text[-1]
    measures.put("ends_sentence", leaf.index, last in '.。!！?？"”')
    measures.put("ends_cut", leaf.index, last == "…" or (last == "." and leaf.text.endswith("..")))
    colon = 0
    character: cython.Py_UCS4
    for at in range(min(len(leaf.text) - 1, _LONGEST_LABEL)):
        character = leaf.text[at]
        colon += character == "：" or (character == ":" and leaf.text[at + 1] == " ")
    measures.put("is_labelled", leaf.index, colon > 0)


@cython.cfunc
def _has_currency(text: str) -> cython.bint:
    character: cython.Py_UCS4
    for character in text:
        if character in "$€£¥￥₹₽₩₺₦₫₴₱৳฿元円":
            return True
    return _CURRENCY_IN_LETTERS.search(text) is not None
