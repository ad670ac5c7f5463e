"""What stage 3 needs of a page beside its outline: text, blocks, shapes, links and images. It has no markup."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denoise.arrays import Array, Ints, grouped, joined, pieces
from denoise.model.features.blocks import Blocks
from denoise.page.batch import PageBatch
from denoise.page.images import find_images
from denoise.page.leaves import leaf_starts
from denoise.render.shapes import CONTAINER, SHAPE, shapes_of
from denoise.site.packing import column_of, pack, records_of, unpack
from denoise.tables.table import Table

_BLOCK = np.dtype([(name, "<i4") for name in ("parent", "first", "end")])
_LEAF = np.dtype([("block", "<i4"), ("links", "<i4"), ("verdict", "i1"), ("shape", SHAPE)])
_EMPTY = (b"", b"", bytes(_BLOCK.itemsize), *[b""] * 7)


@dataclass(frozen=True)
class Bodies:
    """The bodies of several pages, with all indexes counted over the batch."""

    blocks: Blocks
    # As in `Leaves.marked_text`.
    marked_text: bytes
    text_bounds: Ints
    shapes: Array
    containers: Array
    verdict: Ints
    # One row a leaf: the model's carried measures.
    carried: Array
    base_urls: list[str]
    # Here and in `images`, each string is still escaped, and ends in a NUL.
    hrefs: pa.Array
    link_leaf: Ints
    # An address, then its alternative text, for each image; and the leaf whose fate it shares.
    images: pa.Array
    image_leaf: Ints
    # Readable paths, if they were asked for.
    paths: list[str]

    @classmethod
    def from_column(cls, packed: pa.Array) -> "Bodies":
        """A null is a page without leaves."""
        text, leaves, blocks, containers, carried, bases, hrefs, images, image_leaves, paths = unpack(packed, _EMPTY)
        leaf, leaf_bounds = records_of(leaves, _LEAF)
        block, block_bounds = records_of(blocks, _BLOCK)
        container, container_bounds = records_of(containers, CONTAINER)
        image_leaf, image_bounds = records_of(image_leaves, "<i4")

        def in_batch(indexes: Array, of: Ints, into: Ints) -> Ints:
            return np.asarray(indexes + into[:-1].repeat(np.diff(of)))

        marked_text, shapes, container = joined(text), leaf["shape"].copy(), container.copy()
        shapes["container"] = in_batch(shapes["container"], leaf_bounds, container_bounds)
        container["parent"] = in_batch(container["parent"], container_bounds, container_bounds)
        return cls(
            blocks=Blocks(
                in_batch(block["parent"], block_bounds, block_bounds),
                in_batch(block["first"], block_bounds, leaf_bounds),
                in_batch(block["end"], block_bounds, leaf_bounds),
                in_batch(leaf["block"], leaf_bounds, block_bounds),
            ),
            marked_text=marked_text,
            text_bounds=leaf_starts(marked_text),
            shapes=shapes,
            containers=container,
            verdict=leaf["verdict"],
            carried=records_of(carried, "<f2")[0].reshape(len(leaf), -1 if len(leaf) else 0),
            base_urls=bases.view(pa.string()).to_pylist(),
            hrefs=_ended_strings(hrefs),
            link_leaf=np.arange(len(leaf)).repeat(leaf["links"]),
            images=_ended_strings(images),
            image_leaf=in_batch(image_leaf, image_bounds, leaf_bounds),
            paths=joined(paths).decode().split("\0")[:-1],
        )


def pack_bodies(
    batch: PageBatch, blocks: Blocks, carried: Array, tables: Sequence[Table], *, with_paths: bool
) -> pa.Array:
    """One value a page, with indexes counted within the page."""
    leaves, page = batch.leaves, blocks.leaf_page
    leaf_bounds, block_bounds = leaves.page_bounds, np.append(blocks.roots, len(blocks))
    leaf, block = np.empty(len(leaves), _LEAF), np.empty(len(blocks), _BLOCK)
    leaf["shape"], containers, container_bounds = shapes_of(batch, tables)
    leaf["block"] = blocks.of_leaf - block_bounds[page]
    leaf["links"], leaf["verdict"] = np.diff(leaves.link_bounds), batch.verdict
    block["parent"] = blocks.parent - block_bounds[blocks.page]
    block["first"], block["end"] = blocks.first - leaf_bounds[blocks.page], blocks.end - leaf_bounds[blocks.page]

    hrefs = batch.hrefs.values.take(batch.hrefs.element.searchsorted(leaves.link_element))
    images = find_images(batch)
    image_bounds = images.leaf.searchsorted(leaf_bounds)
    paths = pa.array(map(batch.path_of, leaves.element.tolist()) if with_paths else [], pa.string())
    return pack(
        pieces(leaves.marked_text, leaves.text_bounds[leaf_bounds], pa.binary()),
        column_of(leaf, leaf_bounds),
        column_of(block, block_bounds),
        column_of(containers, container_bounds),
        column_of(carried, leaf_bounds),
        pa.array([declared.base_url for declared in batch.declared], pa.binary()),
        _ended_by_page([hrefs], leaves.link_bounds[leaf_bounds]),
        _ended_by_page([images.address, images.alt], image_bounds),
        column_of((images.leaf - leaf_bounds[page[images.leaf]]).astype("<i4"), image_bounds),
        _ended_by_page([paths], leaf_bounds * with_paths),
    )


def _ended_by_page(columns: Sequence[pa.Array], bounds: Ints) -> pa.Array:
    return grouped(pc.binary_join_element_wise(*columns, "", "\0"), bounds).view(pa.binary())


def _ended_strings(by_page: pa.Array) -> pa.Array:
    data = joined(by_page)
    return pieces(data, leaf_starts(data))
