"""Turn web crawls into clean documents and data tables by learning each site's template."""

from importlib import import_module
from typing import TYPE_CHECKING

from denoise.compiled import refuse_stale_modules

if TYPE_CHECKING:
    from denoise.api import Cleaner, Document, Page, clean_pages
    from denoise.config import Config
    from denoise.config_loading import load_config
    from denoise.corpus import read_corpus
    from denoise.errors import DenoiseError
    from denoise.spark.frames import clean_dataframe

__version__ = "0.3.0"
__all__ = [
    "Cleaner",
    "Config",
    "DenoiseError",
    "Document",
    "Page",
    "clean_dataframe",
    "clean_pages",
    "load_config",
    "read_corpus",
]

_HOMES = {
    "Config": "config",
    "DenoiseError": "errors",
    "clean_dataframe": "spark.frames",
    "load_config": "config_loading",
    "read_corpus": "corpus",
}

refuse_stale_modules()


def __getattr__(name: str) -> object:
    """Import a name when it is first used, so that the command starts quickly and only Spark users load PySpark."""
    if name not in __all__:
        raise AttributeError(f"module 'denoise' has no attribute {name!r}")
    return getattr(import_module(f"denoise.{_HOMES.get(name, 'api')}"), name)
