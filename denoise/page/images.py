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

    address = _values(batch, image, _ADDRESSES)
    is_spacer = pc.is_in(_values(batch, image, ("width",)), pa.array(["0", "1"]))
    useless = pc.or_(is_spacer, pc.or_(pc.equal(address, ""), pc.starts_with(address, "data:")))
    useful = ~useless.to_numpy(zero_copy_only=False)
    return Images(np.maximum.accumulate(leaf[useful]), address.filter(useful), _values(batch, image[useful], ("alt",)))


def _values(batch: PageBatch, elements: Ints, names: tuple[str, ...]) -> pa.Array:
    """The last of these attributes that each element has, or an empty string."""
    attributes = [batch.elements.markup.attribute(name) for name in names]
    index = np.zeros(len(batch.elements), np.int64)
    owners = np.concatenate([attribute.element for attribute in attributes])
    index[owners] = np.arange(1, len(owners) + 1)
    return pa.concat_arrays([pa.array([""]), *(attribute.values for attribute in attributes)]).take(index[elements])
