"""A small labelled crawl of invented sites, for the quick start and the tests."""

from denoise.demo.pages import SamplePage, sample_pages
from denoise.demo.writing import write_sample

__all__ = ["SamplePage", "sample_pages", "write_sample"]
