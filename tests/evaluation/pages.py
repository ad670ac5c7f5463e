"""Labelled pages made by hand."""

from denoise.evaluation.pages import ScoredPage


def page(url="u", site="a.example", topic=None, gold=None, raw=None, cleaned=None, title=None):
    return ScoredPage(url, site, topic, gold, raw, cleaned, title, (title,) if title else ())
