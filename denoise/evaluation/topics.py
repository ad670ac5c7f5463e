"""Folds for classifying pages by topic, and the measures of a classification and of a clustering."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from sklearn import metrics

from denoise.evaluation.pages import ScoredPage

FOLDS = 3


def held_out(pages: Sequence[ScoredPage]) -> str:
    """Whole sites if every topic is on several, so that a template cannot give a topic away; else single pages."""
    sites_of_topic = Counter(topic for topic, _ in {(page.topic, page.site) for page in pages})
    return "sites" if min(sites_of_topic.values()) > 1 else "pages"


def folds_of(pages: Sequence[ScoredPage]) -> list[int]:
    """Each page's fold. Sites or pages are dealt out topic by topic, so every fold has its share of each."""
    by_site = held_out(pages) == "sites"
    units = [page.site if by_site else page.url for page in pages]
    topics: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for unit, page in zip(units, pages, strict=True):
        topics[unit][page.topic or ""] += 1
    in_order = sorted(topics, key=lambda unit: (topics[unit].most_common(1)[0][0], unit))
    fold = {unit: place % FOLDS for place, unit in enumerate(in_order)}
    return [fold[unit] for unit in units]


def classification_scores(pairs: Sequence[tuple[Hashable, Hashable]]) -> dict[str, float]:
    """Accuracy, and the mean of the topics' F1, from each page's topic and predicted topic."""
    wanted, found = zip(*pairs, strict=True)
    macro_f1 = metrics.f1_score(wanted, found, labels=list(dict.fromkeys(wanted)), average="macro")
    return {"accuracy": float(metrics.accuracy_score(wanted, found)), "macro_f1": float(macro_f1)}


def clustering_scores(pairs: Sequence[tuple[Hashable, Hashable]]) -> dict[str, float]:
    """From each page's topic and cluster. Purity is the share of pages that have their cluster's commonest topic."""
    topics, clusters = zip(*pairs, strict=True)
    purity = metrics.cluster.contingency_matrix(topics, clusters).max(axis=0).sum() / len(pairs)
    return {"nmi": float(metrics.normalized_mutual_info_score(topics, clusters)), "purity": float(purity)}
