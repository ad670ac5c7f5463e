"""A small labelled crawl of invented sites, for the quick start and the tests."""

from denoise.sample.pages import SamplePage, sample_pages
from denoise.sample.writing import write_sample

__all__ = ["SamplePage", "sample_pages", "write_sample"]
