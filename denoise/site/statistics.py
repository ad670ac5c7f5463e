# cython: infer_types=True
"""What a site's profile says about each leaf of a page. A page that is not in the sample adds its own counts first."""

from __future__ import annotations

import cython

from denoise import views
from denoise.site.counts import Counts, PageCounts, Table
from denoise.site.entropy import admj, c_log_c, entropy
from denoise.site.outline import PRIOR_STEPS, Outline
from denoise.site.profile import Profile

# A page fits its site from here up.
LEAST_FIT = 0.5


@cython.final
@cython.cclass
class SiteStatistics:
    # How many pages the sums cover, this one included, and whether it was sampled.
    pages: cython.int
    is_sampled: cython.bint
    # From 0 to 1: how much of the page stands at paths that other sampled pages have.
    fit: float
    # For each leaf: the sums of its path and of its path's ending, and how many pages have its text.
    paths: list[Counts]
    endings: list[Counts]
    text_pages: views.Doubles
    # The share of the site's other pages that have its text, and whether that is half of them and two at least.
    repeat_share: views.Doubles
    is_template: list[bool]
    # The leaves that say something else where nearly all the site's pages say the same.
    exceptions: list[int]
    # The mean prior of the leaves at its path on its own page, by size.
    page_vote: views.Doubles
    mean_entropy: views.Doubles
    joint_entropy: views.Doubles
    admj: views.Doubles

    def __init__(self, outline: Outline, profile: Profile | None, url: str) -> None:
        leaves = outline.leaves
        self.is_sampled = profile is not None and profile.has_sampled(url, outline.article)
        self.pages = profile.pages + (not self.is_sampled) if profile else 1
        paths, endings = PageCounts(outline, outline.paths), PageCounts(outline, outline.endings)
        self.paths, self.endings = paths.of_leaf, endings.of_leaf
        self.text_pages, self.repeat_share = views.zero_doubles(leaves), views.zero_doubles(leaves)
        self.page_vote, self.admj = views.zero_doubles(leaves), views.zero_doubles(leaves)
        self.mean_entropy, self.joint_entropy = views.zero_doubles(leaves), views.zero_doubles(leaves)
        self.is_template, self.exceptions = [False] * leaves, []
        steps: float = PRIOR_STEPS
        for leaf in range(leaves):
            self.page_vote[leaf], self.text_pages[leaf] = self.paths[leaf].vote / steps, 1.0

        if profile:
            self._add_paths(paths, profile.paths, endings, profile.endings)
            self._add_texts(outline, profile.texts)
            self._add_keywords(outline, profile.keywords)
            fixed: frozenset[int] = profile.fixed_paths
            for leaf in range(leaves):
                if self.text_pages[leaf] < self.paths[leaf].pages / 2 and outline.paths[leaf] in fixed:
                    self.exceptions.append(leaf)
        for leaf in range(leaves):
            path = self.paths[leaf]
            self.joint_entropy[leaf] = entropy(path.words, path.c_log_c) if path.pages > 1 else 0.0
            self.admj[leaf] = admj(self.mean_entropy[leaf], self.joint_entropy[leaf], path.pages)
        self.fit = self._fit(outline)

    @cython.cfunc
    def _add_paths(self, paths: PageCounts, site_paths: Table, endings: PageCounts, site_endings: Table) -> cython.void:
        for counts in paths.distinct:
            row = site_paths.row_of(counts.key)
            if row >= 0:
                if self.is_sampled:
                    counts.clear()
                counts.add_path(site_paths, row)
        for counts in endings.distinct:
            row = site_endings.row_of(counts.key)
            if row >= 0:
                if self.is_sampled:
                    counts.clear()
                counts.add_ending(site_endings, row)

    @cython.cfunc
    def _add_texts(self, outline: Outline, texts: Table) -> cython.void:
        for leaf in range(outline.leaves):
            row = texts.row_of(outline.texts[leaf])
            if row >= 0:
                pages = texts.value(row, 0) + (0 if self.is_sampled else 1)
                self.text_pages[leaf], self.repeat_share[leaf] = pages, (pages - 1) / max(self.pages - 1, 1)
                self.is_template[leaf] = self.repeat_share[leaf] >= 0.5 and pages >= 3

    @cython.cfunc
    def _add_keywords(self, outline: Outline, keywords: Table) -> cython.void:
        """A keyword that the profile lacks has an entropy of 0."""
        uses = len(outline.keywords)
        rows: views.Ints = views.zero_ints(uses)
        own: views.Ints = views.zero_ints(keywords.rows)
        words: views.Ints = views.zero_ints(outline.leaves)
        for use in range(uses):
            rows[use] = keywords.row_of(outline.keywords[use])
            words[outline.keyword_leaves[use]] += 1
            if rows[use] >= 0 and not self.is_sampled:
                own[rows[use]] += 1
        for use in range(uses):
            row, leaf = rows[use], outline.keyword_leaves[use]
            if row >= 0:
                total, total_c_log_c = keywords.value(row, 0) + own[row], keywords.value(row, 1) + c_log_c(own[row])
                self.mean_entropy[leaf] += entropy(total, total_c_log_c) / words[leaf]

    @cython.cfunc
    def _fit(self, outline: Outline) -> cython.double:
        """The mean of two shares: of the leaves, which are mostly template, and of the likely content, by size."""
        known_leaves = known_content = content = 0.0
        for leaf in range(outline.leaves):
            weight = (outline.priors[leaf] + 0.01) * outline.sizes[leaf]
            content += weight
            if self.paths[leaf].pages > 1:
                known_leaves += 1
                known_content += weight
        return (known_leaves / max(outline.leaves, 1) + known_content / max(content, 1e-9)) / 2
