"""What stage 3 needs of a page beside its outline: text, blocks, shapes, links and images. It has no markup."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denoise.arrays import Array, Ints, joined, joined_records, offsets_of, pack, unpack
from denoise.content.blocks import Blocks
from denoise.content.shapes import CONTAINER, SHAPE, shapes_of
from denoise.page.batch import PageBatch
from denoise.page.images import find_images
from denoise.page.leaves import leaf_starts
from denoise.page.markup import unescape
from denoise.page.tags import CODES
from denoise.page.urls import absolute_url
from denoise.tables.table import Table

_BLOCK = np.dtype([(name, "<i4") for name in ("parent", "first", "end")])
_LEAF = np.dtype([("block", "<i4"), ("links", "<i4"), ("verdict", "i1"), ("shape", SHAPE)])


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
    hrefs: list[bytes]
    link_leaf: Ints
    # An address, then its alternative text, for each image; and the leaf whose fate it shares.
    images: list[bytes]
    image_leaf: Ints
    # Readable paths, if they were asked for.
    paths: list[str]

    EMPTY: ClassVar[bytes] = pack(b"", b"", bytes(_BLOCK.itemsize), *[b""] * 7)

    @classmethod
    def from_bytes(cls, packed: Sequence[bytes]) -> "Bodies":
        text, leaves, blocks, containers, carried, bases, hrefs, images, image_leaves, paths = zip(
            *map(unpack, packed), strict=True
        )
        leaf, leaf_bounds = joined_records(leaves, _LEAF)
        block, block_bounds = joined_records(blocks, _BLOCK)
        container, container_bounds = joined_records(containers, CONTAINER)
        image_leaf, image_bounds = joined_records(image_leaves, np.dtype("<i4"))

        def in_batch(indexes: Array, of: Ints, into: Ints) -> Ints:
            return np.asarray(indexes + into[:-1].repeat(np.diff(of)))

        marked_text, shapes = b"".join(text), leaf["shape"].copy()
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
            carried=np.frombuffer(b"".join(carried), "<f2").reshape(len(leaf), -1 if len(leaf) else 0),
            base_urls=[str(base, "utf-8") for base in bases],
            hrefs=b"".join(hrefs).split(b"\0")[:-1],
            link_leaf=np.arange(len(leaf)).repeat(leaf["links"]),
            images=b"".join(images).split(b"\0")[:-1],
            image_leaf=in_batch(image_leaf, image_bounds, leaf_bounds),
            paths=b"".join(paths).decode().split("\0")[:-1],
        )


def pack_bodies(
    batch: PageBatch, blocks: Blocks, carried: Array, tables: Sequence[Table], *, with_paths: bool
) -> list[bytes]:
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
    paths = [batch.path_of(element).encode() + b"\0" for element in leaves.element.tolist()] if with_paths else []
    columns = (
        _cut(leaves.marked_text, leaves.text_bounds[leaf_bounds]),
        _cut_records(leaf, leaf_bounds),
        _cut_records(block, block_bounds),
        _cut_records(containers, container_bounds),
        _cut_records(carried, leaf_bounds),
        [url.encode() for url in _base_urls(batch)],
        _cut_attributes([hrefs], leaves.link_bounds[leaf_bounds]),
        _cut_attributes([images.address, images.alt], image_bounds),
        _cut_records((images.leaf - leaf_bounds[page[images.leaf]]).astype("<i4"), image_bounds),
        [b"".join(paths[first:end]) for first, end in pairwise(leaf_bounds.tolist())],
    )
    return [pack(*parts) for parts in zip(*columns, strict=True)]


def _base_urls(batch: PageBatch) -> list[str]:
    is_base = batch.elements.tag[batch.hrefs.element] == CODES["base"]
    pages, hrefs = batch.elements.page[batch.hrefs.element[is_base]], batch.hrefs.values.filter(is_base).to_pylist()
    first: Mapping[int, str] = dict(zip(pages.tolist()[::-1], hrefs[::-1], strict=True))
    return [
        (page in first and absolute_url(capture.url, first[page])) or capture.url
        for page, capture in enumerate(batch.captures)
    ]


def _cut(data: bytes, bounds: Ints) -> list[bytes]:
    return [data[first:end] for first, end in pairwise(bounds.tolist())]


def _cut_records(records: Array, bounds: Ints) -> list[bytes]:
    return [records[first:end].tobytes() for first, end in pairwise(bounds.tolist())]


def _cut_attributes(columns: Sequence[pa.Array], bounds: Ints) -> list[bytes]:
    ended = pc.binary_join_element_wise(*columns, "", "\0")
    return [unescape(part) for part in _cut(joined(ended), offsets_of(ended)[bounds])]
