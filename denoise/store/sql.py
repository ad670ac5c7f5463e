"""Spark SQL over the stored tables, one named step at a time. A name in braces is a table that the caller gives."""

from collections.abc import Iterable
from datetime import datetime

# What names the row that holds a page's text: in the corpus, or among those that tonight has extracted.
KEY_IN_CORPUS = "concat(doc_id, '/', unix_micros(stored))"
KEY_TONIGHT = "concat(capture_id, '/', pass)"


def chained(**steps: str) -> str:
    """One query from steps that may each read the earlier ones by name. Its result is that of the last.

    Each call of the DataFrame API would analyse the whole plan again, which is most of the cost of a small crawl.
    """
    *earlier, (_, last) = steps.items()
    return f"WITH {', '.join(f'{name} AS ({step})' for name, step in earlier)} {last}"


def listed(names: Iterable[str], each: str = "{name}", /, **special: str) -> str:
    """Columns of these names. Their value is `each`, with the name filled in, unless it is `special`."""
    return ", ".join(f"{special.get(name) or each.format(name=f'`{name}`')} AS `{name}`" for name in names)


def timestamp(time: datetime) -> str:
    return f"TIMESTAMP '{time.isoformat()}'"
