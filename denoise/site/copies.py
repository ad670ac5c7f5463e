"""Near copies: one article under several URLs, with a line or two changed. Counted often, it would be template."""

from dataclasses import dataclass

from denoise.site.outline import PRIOR_STEPS, Outline

# Of the shorter page's likely content. Each changed leaf beyond a few asks for more.
_LEAST_SHARED, _FEW_LEAVES, _MORE_FOR_A_LEAF = 0.6, 2, 0.08


@dataclass(frozen=True)
class Article:
    """A page's likely content. A leaf is known by its path and its text."""

    sizes: dict[tuple[int, int], int]
    # The hash of the headline's text, and those of all the page's leaves.
    headline: int | None
    texts: frozenset[int]

    @classmethod
    def of(cls, outline: Outline) -> "Article":
        likely = [leaf for leaf, prior in enumerate(outline.priors) if 2 * prior > PRIOR_STEPS]
        # An outline that does not name its headline most likely opens with it.
        headline = outline.headline if outline.headline >= 0 else min(likely, default=0)
        sizes = {(outline.paths[leaf], outline.texts[leaf]): outline.sizes[leaf] for leaf in likely}
        return cls(sizes, outline.texts[headline] if likely else None, frozenset(outline.texts))

    def is_copy_of(self, other: "Article") -> bool:
        """Products that share a long text about delivery are no copies: their headlines or their details differ."""
        if self.headline not in other.texts or other.headline not in self.texts:
            return False
        changed = min(len(self.sizes.keys() - other.sizes), len(other.sizes.keys() - self.sizes))
        needed = _LEAST_SHARED + _MORE_FOR_A_LEAF * max(changed - _FEW_LEAVES, 0)
        shared = sum(size for leaf, size in self.sizes.items() if leaf in other.sizes)
        return shared >= needed * min(sum(self.sizes.values()), sum(other.sizes.values()))
