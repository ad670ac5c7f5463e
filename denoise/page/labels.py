"""The class, id, role and itemprop attributes of a batch's elements. Each distinct value is read once."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denoise.arrays import Bools, Hashes, Ints, joined, mix, offsets_of, owners, slices, sums_between
from denoise.page.conventions import LABELS
from denoise.page.hints import hints_of_word
from denoise.page.markup import Markup
from denoise.page.words import find_words

_ATTRIBUTES = ("class", "id", "role", "itemprop")
_DIGITS_TO_SPACES = bytes.maketrans(b"0123456789", b" " * 10)


class Labels:
    """`of_class[e]` is the index of element e's class among the distinct labels. Label 0 is the empty one."""

    def __init__(self, markup: Markup, ignored: Bools) -> None:
        attributes = [markup.attribute(name) for name in _ATTRIBUTES]
        encoded = pa.concat_arrays([pa.array([""]), *(a.values for a in attributes)]).dictionary_encode()
        indexes = np.split(encoded.indices.to_numpy()[1:], np.cumsum([len(a.element) for a in attributes[:-1]]))
        columns = np.zeros((len(attributes), len(ignored)), np.intp)
        for column, attribute, index in zip(columns, attributes, indexes, strict=True):
            column[attribute.element] = index
        columns[:, ignored] = 0
        self._columns = columns
        self.of_class: Ints = columns[0]
        self.of_id: Ints = columns[1]

        distinct = pc.binary_join_element_wise(pc.ascii_ltrim_whitespace(encoded.dictionary), "", " ")
        self._distinct = distinct
        self._raw, self._starts = joined(distinct), offsets_of(distinct)
        self.words = find_words(self._raw.translate(_DIGITS_TO_SPACES))
        self.word_bounds: Ints = self.words.start.searchsorted(self._starts)

    def hints(self) -> Ints:
        """Each element's `Hint` flags."""
        words = self.words
        # By spelling, not by hash: "sideAd" has parts that "sidead" has not.
        spellings = slices(self._raw, words.start, words.end).view(pa.binary()).dictionary_encode()
        of_word = np.array([hints_of_word(word) for word in spellings.dictionary.to_pylist()], np.int64)
        of_label = np.zeros(len(self._starts) - 1, np.int64)
        filled = np.diff(self.word_bounds) > 0
        of_label[filled] = np.bitwise_or.reduceat(of_word[spellings.indices.to_numpy()], self.word_bounds[:-1][filled])
        return np.asarray(np.bitwise_or.reduce(of_label.take(self._columns)))

    def conventions(self) -> Ints:
        """Each element's `Convention` flags."""
        return np.asarray(np.bitwise_or.reduce(LABELS.find(self._distinct).take(self._columns)))

    def names(self) -> Hashes:
        """A hash of the words in each element's first class, or else in its id; 0 if there are none."""
        spaces = (np.frombuffer(self._raw, np.uint8) == ord(" ")).nonzero()[0]
        first_space = spaces[spaces.searchsorted(self._starts[:-1])]
        in_name = self.words.start < first_space[owners(self.word_bounds)]
        name = mix(sums_between(self.words.hash.view(np.int64) * in_name, self.word_bounds))
        by_class = name[self.of_class]
        return np.where(by_class != 0, by_class, name[self.of_id])
