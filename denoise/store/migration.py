"""A folder of format 1, read as format 2. The folder itself is never changed.

Columns that it lacks are read as null. Its profiles and sampled pages therefore name no model, so their votes are set
aside, and each site is learned again from its stored outlines when it is next needed.
"""

from collections.abc import Mapping
from typing import Any

from denoise.hosts import host_and_path
from denoise.store.layout import segmentation_of
from denoise.store.schemas import GONE, HASH_OF_NO_TEXT, SAMPLES
from denoise.store.sql import listed


def migrated_report(report: Mapping[str, Any]) -> dict[str, Any]:
    documents = report["documents"]
    page_types = {"empty": documents["empty"], "article": documents["total"] - documents["empty"]}
    return {"page_types": page_types, **report}


def migrated_site(site: str) -> str:
    """It spelled a host as its URLs did, where now it is always in punycode."""
    host, slash, folders = site.partition("/")
    return site if host.isascii() else host_and_path(host)[0] + slash + folders


def sample_defaults(stored: Mapping[str, Any]) -> dict[str, Any]:
    """The values of the null columns of its sampled pages, given its FORMAT_FILE."""
    return {"segmentation": segmentation_of(stored["settings"])} if stored["format"] == 1 else {}


def samples_query(stored: Mapping[str, Any]) -> str:
    """Its profiles/samples, from the table `samples`."""
    values = {name: f"'{value}'" for name, value in sample_defaults(stored).items()} | {"last_seen": "night"}
    return f"SELECT {listed(SAMPLES.names, **values)} FROM {{samples}}"


def index_query() -> str:
    """Its index/, from the tables `index` and `documents`. Only the last night's pages are known to have noindex."""
    values = {
        "noindex": "barred IS NOT NULL",
        "searchable": f"barred IS NULL AND content_hash != '{HASH_OF_NO_TEXT}'",
        "page_type": f"if(content_hash = '{HASH_OF_NO_TEXT}', 'empty', NULL)",
    }
    return f"""
        SELECT {listed(GONE.names, **values)}
        FROM {{index}} LEFT JOIN (SELECT capture_id AS barred FROM {{documents}} WHERE noindex) ON capture_id = barred
    """
