"""History is worked out in Spark SQL, one named step at a time. A name in braces is a table that the caller gives."""

from collections.abc import Callable, Iterable
from datetime import datetime

from denoise.history.signatures import SIGNATURE_BYTES


def chained(**steps: str) -> str:
    """One query from steps that may each read the earlier ones by name. Its result is that of the last.

    Each call of the DataFrame API would analyse the whole plan again, which is most of the cost of a small crawl.
    """
    *earlier, (_, last) = steps.items()
    return f"WITH {', '.join(f'{name} AS ({step})' for name, step in earlier)} {last}"


def listed(names: Iterable[str], value: Callable[[str], str] = str) -> str:
    """Columns of these names, each with the value that is made from its quoted name."""
    return ", ".join(f"{value(f'`{name}`')} AS `{name}`" for name in names)


def timestamp(time: datetime) -> str:
    return f"TIMESTAMP '{time.isoformat()}'"


def similarity(left: str, right: str) -> str:
    """The share of bytes on which two signatures agree; 0 if either is null."""
    agreeing = f"filter(sequence(1, {SIGNATURE_BYTES}), i -> substr({left}, i, 1) = substr({right}, i, 1))"
    return f"""
        CASE WHEN {left} IS NULL OR {right} IS NULL THEN 0D WHEN {left} = {right} THEN 1D
             ELSE size({agreeing}) / {SIGNATURE_BYTES} END
    """
