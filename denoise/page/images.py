"""A page's images, each tied to the leaf beside it that is closest in the tree."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denoise.arrays import Ints
from denoise.page.batch import PageBatch
from denoise.page.tags import CODES

# Later ones win: a lazily loaded image has a placeholder in `src`.
_ADDRESSES = ("src", "data-original", "data-src")


class Images(NamedTuple):
    """In order of `leaf`. Addresses and alternative texts are still escaped."""

    leaf: Ints
    address: pa.Array
    alt: pa.Array


def find_images(batch: PageBatch) -> Images:
    elements, leaves = batch.elements, batch.leaves
    has_leaves = np.diff(leaves.page_bounds) > 0
    image = ((elements.tag == CODES["img"]) & ~batch.hidden & has_leaves[elements.page]).nonzero()[0]
    # The smallest element round the image that has text says which way to look.
    holder = elements.nearest(batch.end_leaf > batch.first_leaf)[image]
    following = batch.first_leaf[image]
    leaf = np.minimum(following, batch.end_leaf[holder] - 1)
    is_inside_leaf = (following > 0) & (leaves.last_tag[following - 1] >= elements.open_tag[image])
    leaf[is_inside_leaf] = following[is_inside_leaf] - 1

    address = elements.markup.values_of(image, *_ADDRESSES)
    is_spacer = pc.is_in(elements.markup.values_of(image, "width"), pa.array(["0", "1"]))
    useless = pc.or_(is_spacer, pc.or_(pc.equal(address, ""), pc.starts_with(address, "data:")))
    useful = ~useless.to_numpy(zero_copy_only=False)
    return Images(
        np.maximum.accumulate(leaf[useful]), address.filter(useful), elements.markup.values_of(image[useful], "alt")
    )
