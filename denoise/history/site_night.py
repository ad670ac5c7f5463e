"""What one URL cannot tell by itself: that its site is behind a wall, or has collapsed.

Each URL gives its evidence, Spark sums it up by site, and the URLs of a site in trouble are advanced again.
"""

from datetime import datetime
from typing import NamedTuple

from denoise.config import Config
from denoise.crawl.robots import ALWAYS
from denoise.history.hashes import URLS_SHARING_A_NOTICE
from denoise.history.sightings import Event, Sighting, in_order, is_front_page
from denoise.history.similarity import similarity
from denoise.history.state import UrlState, Version
from denoise.history.takedowns import Takedowns
from denoise.site.statistics import LEAST_FIT
from denoise.store.sql import chained

# A page that fits less than this has next to nothing of its site's template.
STRANGER_FIT = 0.2
# An edit leaves more of a text than this.
REPLACED_SIMILARITY = 0.3
FEWEST_LOSSES = 3
# A crawler that looks at only a few of a site's URLs may well have picked dead ones.
FEWEST_LOSSES_IN_A_PART = 8

_MOVES = (Event.MOVED, Event.STUB)
# A site that is down gives these too. It does not give a 410 or a 451 by accident.
_LOSSES = (Event.MISSING, Event.NOT_FOUND, Event.OTHER_FILE)


class SiteNight(NamedTuple):
    night: datetime
    config: Config
    takedowns: Takedowns = Takedowns()
    # The gists of walls in words that we do not know.
    walls: frozenset[int] = frozenset()
    # Where several of the site's URLs now lead.
    shared_targets: frozenset[str] = frozenset()
    is_collapsing: bool = False


class Evidence(NamedTuple):
    """What a URL's newest answer shows of its site."""

    is_sound: bool = False
    is_lost: bool = False
    # Where a searchable page has moved.
    target: str | None = None
    # Of a short page outside the site's template, and the hash of the text that it has replaced.
    stranger_gist: int | None = None
    stranger_fit: float | None = None
    replaced: str | None = None


def is_wall(past: UrlState | None, sighting: Sighting, site: SiteNight) -> bool:
    """Whether a page that seems to have content is a wall: one that its site shows, or a stranger in a page's place."""
    page = sighting.page
    if page is None or sighting.event == Event.RECLEANED or not _is_short_stranger(page):
        return False
    had_template = bool(past and past.page and (past.page.fit is None or past.page.fit >= LEAST_FIT))
    return page.gist in site.walls or (had_template and (page.fit or 0) < STRANGER_FIT and _has_replaced(page, past))


def is_loss(state: UrlState, sighting: Sighting, site: SiteNight) -> bool:
    """Whether the sighting would cost a searchable page its text, in one of the ways that a broken site does."""
    answers = state.answers
    if not (state.searchable and state.page and sighting.is_news(answers.answered_at)):
        return False
    # An earlier answer of tonight, or this one's header, has deleted it anyway.
    if answers.absence or answers.notice or ALWAYS in (answers.barred_from, state.page.barred_from):
        return False
    if sighting.event in _MOVES:
        target = sighting.moved_to
        return target is None or target in site.shared_targets or (is_front_page(target) > is_front_page(state.url))
    if sighting.event == Event.PAGE and sighting.page:
        return sighting.page.barred_from != ALWAYS and _is_gutted(sighting.page, state.page)
    return sighting.event in _LOSSES


def evidence_of(past: UrlState | None, sightings: list[Sighting], site: SiteNight) -> Evidence:
    answers = [each for each in sightings if each.event not in (Event.UNAVAILABLE, Event.SEEN, Event.RECLEANED)]
    if not answers:
        return Evidence()
    newest = in_order(answers)[-1]
    is_lost = bool(past and is_loss(past, newest, site))
    has_moved = past and past.searchable and newest.event in _MOVES and not is_lost
    evidence = Evidence(
        is_sound=newest.event in (Event.PAGE, Event.SAME) and not is_lost,
        is_lost=is_lost,
        target=newest.moved_to if has_moved else None,
    )
    if (page := newest.page) and _is_short_stranger(page):
        replaced = past.page.content_hash if past and past.page and _has_replaced(page, past) else None
        return evidence._replace(stranger_gist=page.gist, stranger_fit=page.fit, replaced=replaced)
    return evidence


def troubled_sites() -> str:
    """The last three fields of SiteNight for each site in trouble, from its URLs' {evidence} and the {known}."""
    walls = f"""
        SELECT site, stranger_gist AS wall, NULL AS target, 0 AS lost, 0 AS sound
        FROM {{evidence}} WHERE stranger_gist IS NOT NULL GROUP BY site, stranger_gist
        HAVING count(DISTINCT replaced) >= {URLS_SHARING_A_NOTICE}
            OR count(*) >= {URLS_SHARING_A_NOTICE} AND max(stranger_fit) < {STRANGER_FIT}
    """
    shared_targets = f"""
        SELECT site, NULL, target, count(*), 0 FROM {{evidence}} WHERE target IS NOT NULL GROUP BY site, target
        HAVING count(*) >= {FEWEST_LOSSES}
    """
    answers = "SELECT site, NULL, NULL, int(is_lost), int(is_sound) FROM {evidence}"
    counted = f"""
        SELECT site, collect_list(wall) AS walls, collect_list(target) AS shared_targets,
               sum(lost) AS lost, sum(sound) AS sound
        FROM ({walls} UNION ALL {shared_targets} UNION ALL {answers})
        GROUP BY site HAVING count(wall) > 0 OR sum(lost) >= {FEWEST_LOSSES}
    """
    sizes = "SELECT site, count(*) AS urls FROM {known} LEFT SEMI JOIN counted USING (site) WHERE searchable GROUP BY 1"
    judged = f"""
        SELECT site, walls, shared_targets,
               lost >= {FEWEST_LOSSES} AND 2 * lost > coalesce(urls, 0)
                   OR lost >= {FEWEST_LOSSES_IN_A_PART} AND lost > sound AS is_collapsing
        FROM counted LEFT JOIN sizes USING (site)
    """
    troubled = "SELECT * FROM judged WHERE is_collapsing OR size(walls) > 0"
    return chained(counted=counted, sizes=sizes, judged=judged, troubled=troubled)


def _is_short_stranger(page: Version) -> bool:
    return page.gist is not None and page.fit is not None and page.fit < LEAST_FIT


def _has_replaced(page: Version, past: UrlState | None) -> bool:
    earlier = past.page if past and past.searchable else None
    if earlier is None or page.content_hash == earlier.content_hash or page.gist == earlier.gist:
        return False
    return similarity(page.signature, earlier.signature) < REPLACED_SIMILARITY


def _is_gutted(page: Version, earlier: Version) -> bool:
    """Half of the text has left the page itself. Text that other settings or a new profile drop is no loss."""
    lost = (earlier.text_chars or 0) - (page.text_chars or 0) * page.has_text
    return 2 * lost > (earlier.text_chars or 0) and 4 * ((earlier.page_chars or 0) - (page.page_chars or 0)) > lost
