"""What a site's profile says about each leaf of a page. A page that is not in the sample adds its own counts first."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from denoise.arrays import Array, Floats, Ints
from denoise.site.contributions import ENDING_COLUMNS, PATH_COLUMNS, TEXT_COLUMNS, PageRows, contributions
from denoise.site.entropy import admj, entropy
from denoise.site.outline import PRIOR_STEPS, Outlines
from denoise.site.profile import Profile


@dataclass(frozen=True)
class SiteStatistics:
    # For each page: how many pages the sums cover, itself included, and whether it was sampled.
    pages: Ints
    sampled: Array
    # For each leaf: the sums of its path, its path's ending and its text, by column name.
    path: dict[str, Floats]
    ending: dict[str, Floats]
    text: dict[str, Floats]
    # The mean prior of the leaves at its path on its own page, by size.
    page_vote: Floats
    # The share of the site's other pages that have its text.
    repeat_share: Floats
    mean_entropy: Floats
    joint_entropy: Floats
    admj: Floats


def site_statistics(outlines: Outlines, profiles: Sequence[Profile | None]) -> SiteStatistics:
    own = contributions(outlines)
    sampled = [bool(p and p.has_sampled(a)) for p, a in zip(profiles, outlines.article.tolist(), strict=True)]
    keywords, paths, endings, texts = (_site_sums(rows, table, profiles, sampled) for table, rows in enumerate(own[:4]))
    path = dict(zip(PATH_COLUMNS, paths.take(own.paths.row, axis=1), strict=True))
    text = dict(zip(TEXT_COLUMNS, texts.take(own.texts.row, axis=1), strict=True))
    pages = np.array([p.pages + (not s) if p else 1 for p, s in zip(profiles, sampled, strict=True)])
    leaves = len(outlines.leaves)
    total = np.bincount(own.keyword_leaf, entropy(keywords[0], keywords[1]).take(own.keywords.row), leaves)
    mean_entropy = total / np.bincount(own.keyword_leaf, minlength=leaves)
    joint_entropy = entropy(path["words"], path["c_log_c"])
    return SiteStatistics(
        pages=pages,
        sampled=np.array(sampled),
        path=path,
        ending=dict(zip(ENDING_COLUMNS, endings.take(own.endings.row, axis=1), strict=True)),
        text=text,
        repeat_share=(text["pages"] - 1) / np.maximum(pages - 1, 1).repeat(np.diff(outlines.leaf_bounds)),
        page_vote=own.paths.values[PATH_COLUMNS.index("vote")].take(own.paths.row) / PRIOR_STEPS,
        mean_entropy=mean_entropy,
        joint_entropy=joint_entropy,
        admj=admj(mean_entropy, joint_entropy, path["pages"]),
    )


def _site_sums(rows: PageRows, table: int, profiles: Sequence[Profile | None], sampled: Sequence[bool]) -> Floats:
    sums = rows.values.astype(np.float32)
    bounds = rows.bounds.tolist()
    for page, profile in enumerate(profiles):
        if profile is None or not len((known := profile.tables[table]).key):
            continue
        keys, own = rows.key[bounds[page] : bounds[page + 1]], sums[:, bounds[page] : bounds[page + 1]]
        place = known.key.searchsorted(keys)
        found = known.key.take(place, mode="clip") == keys
        if sampled[page]:
            own *= ~found
        own += known.values.take(place, axis=1, mode="clip") * found
    return sums
