"""What rendering needs of a batch of pages: text, shapes, links and images."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denoise.arrays import Array, Ints, owners
from denoise.page.batch import PageBatch
from denoise.page.images import find_images
from denoise.render.shapes import shapes_of
from denoise.tables.table import Table


@dataclass(frozen=True)
class Bodies:
    """All indexes are counted over the batch."""

    leaf_page: Ints
    # As in `Leaves.marked_text`.
    marked_text: bytes
    text_bounds: Ints
    shapes: Array
    containers: Array
    base_urls: list[str]
    # Each of these strings is still escaped, and ends in a NUL.
    hrefs: pa.Array
    link_leaf: Ints
    image_addresses: pa.Array
    image_alts: pa.Array
    # The leaf whose fate each image shares.
    image_leaf: Ints

    @classmethod
    def of(cls, batch: PageBatch, tables: Sequence[Table]) -> "Bodies":
        leaves, images = batch.leaves, find_images(batch)
        leaf_page = owners(leaves.page_bounds)
        shapes, containers, container_bounds = shapes_of(batch, tables)
        shapes["container"] += container_bounds[leaf_page]
        containers["parent"] += container_bounds[:-1].repeat(np.diff(container_bounds))
        return cls(
            leaf_page=leaf_page,
            marked_text=leaves.marked_text,
            text_bounds=leaves.text_bounds,
            shapes=shapes,
            containers=containers,
            base_urls=[declared.base_url for declared in batch.declared],
            hrefs=_ended(batch.hrefs.values.take(batch.hrefs.element.searchsorted(leaves.link_element))),
            link_leaf=owners(leaves.link_bounds),
            image_addresses=_ended(images.address),
            image_alts=_ended(images.alt),
            image_leaf=images.leaf,
        )


def _ended(strings: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(strings, "", "\0")
