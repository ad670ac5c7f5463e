"""The feed between any two runs: what an index that has followed one must do to equal the other."""

from denoise.store.schemas import CHANGES
from denoise.store.sql import chained, listed


def differences() -> str:
    """schemas.CHANGES, from the {old} and the {new} rows of index/ and gone/, with the nightly feed's reasons."""
    return chained(compared=_COMPARED, actions=_ACTIONS, changes=changes_of("actions"))


def changes_of(urls: str) -> str:
    """A deleted URL has no text, and one that has only been relinked needs no document."""
    only_if = {"content_hash": "action != 'delete'", "capture_id": "action = 'upsert'", "moved_to": "reason = 'moved'"}
    columns = listed(CHANGES.names, **{name: f"if({holds}, {name}, NULL)" for name, holds in only_if.items()})
    return f"SELECT {columns} FROM {urls} WHERE action IS NOT NULL"


_COMPARED = f"""
    SELECT doc_id, {listed(("url", "site"), "coalesce(new.{name}, old.{name})")},
           {listed(("content_hash", "duplicate_of", "capture_id", "moved_to"), "new.{name}")},
           coalesce(new.searchable, false) AS searchable,
           CASE WHEN new.searchable IS NULL THEN if(old.searchable, 'expired', NULL)
                WHEN NOT new.searchable
                     THEN if(old.searchable, coalesce(new.gone, if(new.noindex, 'noindex', 'empty')), NULL)
                WHEN old.content_hash IS NULL THEN 'new'
                WHEN NOT old.searchable THEN 'restored'
                WHEN NOT new.product_hash <=> old.product_hash THEN 'product'
                WHEN NOT new.comments_hash <=> old.comments_hash THEN 'comments'
                WHEN new.content_hash != old.content_hash THEN 'text'
                WHEN NOT (new.metadata_hash <=> old.metadata_hash AND new.page_type <=> old.page_type) THEN 'metadata'
                WHEN NOT new.fields_hash <=> old.fields_hash THEN 'fields'
                WHEN NOT new.markdown_hash <=> old.markdown_hash THEN 'links'
                WHEN NOT new.duplicate_of <=> old.duplicate_of THEN nvl2(new.duplicate_of, 'copy', 'original')
           END AS reason
    FROM {{old}} AS old FULL JOIN {{new}} AS new USING (doc_id)
"""
_ACTIONS = """
    SELECT *, CASE WHEN reason IS NULL THEN NULL WHEN NOT searchable THEN 'delete'
                   WHEN reason IN ('copy', 'original') THEN 'relink' ELSE 'upsert' END AS action
    FROM compared
"""
