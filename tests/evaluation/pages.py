"""Labelled pages made by hand."""

from denoise.evaluation.pages import Page


def page(url="u", site="a.example", topic=None, gold=None, raw=None, cleaned=None, title=None):
    return Page(url, site, topic, gold, raw, cleaned, title, (title,) if title else ())
