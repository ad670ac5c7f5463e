"""Folds for classifying pages by topic, and the measures of a classification and of a clustering."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean

from scipy.stats import entropy

from denoise.evaluation.measures import Score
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
    wanted, found = (Counter(side) for side in zip(*pairs, strict=True))
    hits = Counter(topic for topic, predicted in pairs if topic == predicted)
    macro_f1 = fmean(Score.of(hits[topic], found[topic], wanted[topic]).f for topic in wanted)
    return {"accuracy": hits.total() / len(pairs), "macro_f1": macro_f1}


def clustering_scores(pairs: Sequence[tuple[Hashable, Hashable]]) -> dict[str, float]:
    """From each page's topic T and cluster C, for two topics or more.

    Normalised mutual information is 2·I(T; C) / (H(T) + H(C)): 1 if the clusters are the topics, and 0 if they say
    nothing of them. Purity is the share of pages that have their cluster's commonest topic.
    """
    topics, clusters = zip(*pairs, strict=True)
    apart = _entropy(topics) + _entropy(clusters)
    commonest = {cluster: count for (_, cluster), count in reversed(Counter(pairs).most_common())}
    return {"nmi": max(0.0, 2 * (apart - _entropy(pairs)) / apart), "purity": sum(commonest.values()) / len(pairs)}


def _entropy(values: Sequence[Hashable]) -> float:
    return float(entropy(list(Counter(values).values())))
