"""What the network made of a leaf's surroundings, so that a list or a section can stand or fall together."""

import numpy as np

from denoise.arrays import Array, Floats, best_in_each
from denoise.model.features.blocks import FAR, Blocks, group_sums, ratio
from denoise.model.features.page import PageFeatures
from denoise.model.features.text import Measures

# Sums are of whole numbers, in thousandths, so that the batch's other pages cannot affect their rounding.
_STEPS = 1000


def context_measures(features: PageFeatures, prior: Floats) -> Measures:
    blocks, records, own = features.blocks, features.records, features.measures
    size = own["size"]
    mass = np.rint(prior * size)
    page_mass, block_mass, block_size = blocks.page_sums(mass), blocks.sums(mass), blocks.sums(size)
    back, on = blocks.distances_to(prior > 0.6)
    since_heading = blocks.distances_to(own["is_heading"] > 0)[0]
    section = (own["is_heading"] > 0).cumsum() + blocks.leaf_page
    # The block that the network would keep, if it had to keep exactly one.
    main = best_in_each(blocks.page, 2 * block_mass - block_size, len(blocks.roots))
    of_twins = ratio(group_sums(records.group, block_mass), group_sums(records.group, block_size))
    best_at_path = np.zeros(len(prior))
    np.maximum.at(best_at_path, features.path_group, prior)
    return {
        "prior": prior,
        "previous_prior": blocks.neighbour(prior, -1),
        "next_prior": blocks.neighbour(prior, 1),
        "best_path_prior": best_at_path[features.path_group],
        "path_content_share": ratio(group_sums(features.path_group, mass), page_mass),
        "page_content": page_mass,
        "page_sure_share": ratio(blocks.page_sums(mass * (prior > 0.8)), page_mass),
        "content_share": ratio(size, page_mass + 50),
        "content_before": ratio(blocks.sums_before(mass), page_mass),
        "content_back": back,
        "content_on": on,
        "block1_content_share": ratio(block_mass[blocks.ancestors[0]], page_mass),
        "block2_content_share": ratio(block_mass[blocks.ancestors[1]], page_mass),
        "heading_prior": np.where(
            since_heading < FAR, prior.take(np.arange(len(prior)) - since_heading, mode="clip"), -1
        ),
        "section_prior": ratio(group_sums(section, mass), group_sums(section, size)),
        "record_prior": np.where(records.is_inside, of_twins[records.inner], -1),
        "outer_record_prior": np.where(records.is_inside, of_twins[records.outer], -1),
        **around(blocks, prior, size, "prior"),
        **blocks.relation_to(main, "main"),
    }


def around(blocks: Blocks, values: Floats, size: Array, name: str) -> Measures:
    """Means of a value, weighted by size, over the leaf's ancestors and its neighbours on either side."""
    weighted = np.rint(values * size * _STEPS)
    of_block = ratio(blocks.sums(weighted), blocks.sums(size) * _STEPS)
    measures = {f"block{level}_{name}": of_block[block] for level, block in enumerate(blocks.ancestors[:3], 1)}
    for side, start, stop in (("earlier", -4, 0), ("later", 1, 5)):
        total = blocks.window_sums(size, start, stop) * _STEPS
        measures[f"{side}_{name}"] = ratio(blocks.window_sums(weighted, start, stop), total)
    return measures
