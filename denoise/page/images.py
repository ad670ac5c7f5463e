"""A page's images, each tied to the leaf beside it that is closest in the tree."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denoise.arrays import Bools, Ints, matching
from denoise.page.batch import PageBatch
from denoise.page.hints import Hint
from denoise.page.tags import CODES, tag_set

# Later ones win: a lazily loaded image has a placeholder in `src`.
_ADDRESSES = ("src", "data-url", "file", "data-actualsrc", "data-lazy", "data-original", "data-lazy-src", "data-src")
_LISTS = ("srcset", "data-lazy-srcset", "data-srcset")
# An address in a list may hold commas, but no space. The last is usually the largest.
_LAST_IN_LIST = r"^(?:.*(?:\s[0-9.]+[wx]\s*,|,\s))?\s*([^\s,]\S*?),?(?:\s+[0-9.]+[wx])?[\s,]*$"
_PLACEHOLDER = (
    r"(?i)^\s*(?:data:|about:|$)|placeholder[\w-]*\.\w{3}$"
    r"|(?:^|/)(?:blank|spacer|transparent|loading|lazy(?:load)?|gr[ae]y|none)\.(?:gif|png|svg|jpg)$"
)
_SPACER, _ICON = r"^[01](?:px)?$", r"^(?:[12]?[0-9]|3[0-2])(?:px)?$"
_ICON_ADDRESS = r"(?i)emoji|smil(?:ey|ie)|emoticon|avatar"
_LARGE, _FRAME = r"[0-9]{3}w|^[2-9][0-9]{2}|^[0-9]{4}", tag_set("figure source")
_FURNITURE = (Hint.MENU | Hint.BYLINE | Hint.SHARING | Hint.ADVERT | Hint.FOOTER).value


class Images(NamedTuple):
    """In document order. Addresses and alternative texts are still escaped."""

    element: Ints
    leaf: Ints
    address: pa.Array
    alt: pa.Array
    is_icon: Bools

    def where(self, chosen: Bools) -> "Images":
        texts = (self.address.filter(chosen), self.alt.filter(chosen))
        return Images(self.element[chosen], self.leaf[chosen], *texts, self.is_icon[chosen])


def kept_images(batch: PageBatch, kept: Bools) -> Images:
    """An image shares the fate of its leaf."""
    elements, leaves, markup = batch.elements, batch.leaves, batch.elements.markup
    is_image = (elements.tag == CODES["img"]) & (np.diff(leaves.page_bounds) > 0)[elements.page]
    is_image[batch.reading.pictures] = False
    # For browsers without scripts, a lazily loaded image is repeated in a <noscript>.
    is_fallback = (elements.tag[elements.parent] == CODES["noscript"]) & ~batch.hidden[elements.parent[elements.parent]]
    image = (is_image & (~batch.hidden | is_fallback)).nonzero()[0]
    # The smallest element round the image that has text says which way to look.
    holder = elements.nearest(batch.end_leaf > batch.first_leaf)[image]
    following = batch.first_leaf[image]
    leaf = np.minimum(following, batch.end_leaf[holder] - 1)
    previous = np.maximum(following - 1, 0)
    is_inside_leaf = (following > 0) & (leaves.last_tag[previous] >= elements.open_tag[image])
    leaf = np.maximum.accumulate(np.where(is_inside_leaf, previous, leaf))
    # A row of buttons or an avatar has no text that could have been dropped with it.
    furniture = elements.nearest((elements.hints & _FURNITURE != 0) & (elements.tag != CODES["img"]))[image]
    is_photo = _FRAME[elements.tag[elements.parent[image]]] | matching(
        markup.values_of(image, "width", "srcset"), _LARGE
    )
    is_kept = kept[leaf] & ((furniture <= holder) | is_photo)
    image, leaf = image[is_kept], leaf[is_kept]

    address, width = _addresses(batch, image), markup.values_of(image, "height", "width")
    useful = (~matching(address, _PLACEHOLDER) & ~matching(width, _SPACER)).nonzero()[0]
    repeats = is_fallback[image[useful[1:]]] & (image[useful[1:]] - image[useful[:-1]] <= 2)
    useful = np.delete(useful, repeats.nonzero()[0] + 1)
    image, address = image[useful], address.take(useful)
    is_icon = matching(width.take(useful), _ICON) | matching(address, _ICON_ADDRESS)
    return Images(image, leaf[useful], address, markup.values_of(image, "alt"), is_icon)


def _addresses(batch: PageBatch, image: Ints) -> pa.Array:
    """Without an address of its own, an image takes one from its list of sizes, or from the <source> before it."""
    markup = batch.elements.markup
    address = markup.values_of(image, *_ADDRESSES)
    if not (lacks := matching(address, _PLACEHOLDER)).any():
        return address
    lacking = image[lacks]
    own = markup.values_of(lacking, *_LISTS)
    before = markup.values_of(
        np.where(batch.elements.tag[lacking - 1] == CODES["source"], lacking - 1, lacking), *_LISTS
    )
    listed = pc.replace_substring_regex(pc.if_else(pc.equal(own, ""), before, own), _LAST_IN_LIST, r"\1")
    return pc.replace_with_mask(address, pa.array(lacks), listed)
