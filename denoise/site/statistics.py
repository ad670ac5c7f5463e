"""What a site's profile says about each leaf of a page. A page that is not in the sample adds its own counts first."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from denoise.arrays import Array, Bools, Floats, Ints, sums_between
from denoise.site.contributions import ENDING_COLUMNS, PATH_COLUMNS, TEXT_COLUMNS, PageRows, contributions
from denoise.site.entropy import admj, entropy
from denoise.site.outline import PRIOR_STEPS, Outlines
from denoise.site.profile import Profile

# A page fits its site from here up.
LEAST_FIT = 0.5


@dataclass(frozen=True)
class SiteStatistics:
    # For each page: how many pages the sums cover, itself included, and whether it was sampled.
    pages: Ints
    sampled: Array
    # For each page, from 0 to 1: how much of it stands at paths that other sampled pages have.
    fit: Floats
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

    @property
    def is_template(self) -> Bools:
        """Whether each leaf's text is on half of the site's other pages, and on two of them at least."""
        return np.asarray((self.repeat_share >= 0.5) & (self.text["pages"] >= 3))


def site_statistics(outlines: Outlines, profiles: Sequence[Profile | None], urls: Sequence[str]) -> SiteStatistics:
    own = contributions(outlines)
    pages_met = zip(profiles, urls, outlines.article.tolist(), strict=True)
    sampled = [bool(profile and profile.has_sampled(url, article)) for profile, url, article in pages_met]
    keywords, paths, endings, texts = (_site_sums(rows, table, profiles, sampled) for table, rows in enumerate(own[:4]))
    path = dict(zip(PATH_COLUMNS, paths.take(own.paths.row, axis=1), strict=True))
    ending = dict(zip(ENDING_COLUMNS, endings.take(own.endings.row, axis=1), strict=True))
    page_vote = own.paths.values[PATH_COLUMNS.index("vote")].take(own.paths.row)
    path["vote"] = _extrapolated(path["vote"], path["voters"], path["pages"], page_vote)
    for sums in (path, ending):
        sums["sized_prior"] = _extrapolated(sums["sized_prior"], sums["voted_size"], sums["size"], page_vote)
    text = dict(zip(TEXT_COLUMNS, texts.take(own.texts.row, axis=1), strict=True))
    pages = np.array([p.pages + (not s) if p else 1 for p, s in zip(profiles, sampled, strict=True)])
    leaves = len(outlines.leaves)
    total = np.bincount(own.keyword_leaf, entropy(keywords[0], keywords[1]).take(own.keywords.row), leaves)
    mean_entropy = total / np.bincount(own.keyword_leaf, minlength=leaves)
    joint_entropy = entropy(path["words"], path["c_log_c"])
    return SiteStatistics(
        pages=pages,
        sampled=np.array(sampled),
        fit=_fit(outlines, path["pages"] > 1),
        path=path,
        ending=ending,
        text=text,
        repeat_share=(text["pages"] - 1) / np.maximum(pages - 1, 1).repeat(np.diff(outlines.leaf_bounds)),
        page_vote=page_vote / PRIOR_STEPS,
        mean_entropy=mean_entropy,
        joint_entropy=joint_entropy,
        admj=admj(mean_entropy, joint_entropy, path["pages"]),
    )


def _extrapolated(votes: Floats, voted: Floats, whole: Floats, own_vote: Array) -> Floats:
    """The sum of the votes if the whole sample had voted as its voters did or, without any, as the page does."""
    return np.asarray(whole * np.where(voted > 0, votes / np.maximum(voted, 1), own_vote))


def _fit(outlines: Outlines, is_known: Bools) -> Floats:
    """The mean of two shares: of the leaves, which are mostly template, and of the likely content, by size."""
    weights = np.ones(len(is_known)), (outlines.leaves["prior"] + 0.01) * outlines.leaves["size"]
    bounds = outlines.leaf_bounds
    return np.asarray(sum(sums_between(w * is_known, bounds) / sums_between(w, bounds).clip(1e-9) for w in weights) / 2)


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
