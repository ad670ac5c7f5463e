"""The rule for one URL: its past and tonight's sightings in, its new state and its row of the feed out.

docs/feed.md has the same rule as a table.
"""

from datetime import datetime, timedelta

from denoise.crawl.media import is_asset_address
from denoise.crawl.robots import barred_from
from denoise.history.sightings import ABSENCES, NOTICES, Event, Sighting, in_order
from denoise.history.similarity import similarity
from denoise.history.site_night import SiteNight, is_loss, is_wall
from denoise.history.state import FORGOTTEN, Answers, Change, UrlState, Version
from denoise.page.urls import same_url_key

FEWEST_FAILED_NIGHTS = 3
# A retry within the same outage confirms nothing.
SHORTEST_HOLD = timedelta(hours=12)


def advance(past: UrlState | None, sightings: list[Sighting], site: SiteNight) -> tuple[UrlState, Change | None]:
    """There is a `past`, a sighting, or both. The order of the sightings does not matter."""
    state = _as_seen(past, sightings, site.night)
    if site.takedowns.cover(state.url):
        state = state._replace(page=None, answers=Answers(absence="taken_down"))
    else:
        for sighting in in_order(sightings):
            if is_wall(past, sighting, site):
                sighting = sighting._replace(event=Event.UNAVAILABLE)
            state = _hear(state, sighting, site)
    state = _with_fate(state, past, site)
    state = _with_text(state, past, site)
    return _with_deadline(state, site), _change(past, state)


def _as_seen(past: UrlState | None, sightings: list[Sighting], night: datetime) -> UrlState:
    if past is None:
        return UrlState(*sightings[0][:3], first_seen=night, last_seen=night)
    past = past._replace(site=sightings[0].site) if sightings else past
    if any(sighting.event != Event.RECLEANED for sighting in sightings):
        return past._replace(last_seen=night)
    # A wrong clock must not keep a URL for ever.
    return past._replace(last_seen=min(past.last_seen or night, night))


def _hear(state: UrlState, sighting: Sighting, site: SiteNight) -> UrlState:
    """The state after one more sighting."""
    sighting = _what_is_repeated(state, sighting)
    answers, event = state.answers, sighting.event
    if event == Event.SEEN:
        return state
    if event == Event.RECLEANED:
        is_its_capture = state.page and sighting.place == (state.page.source_file, state.page.offset)
        return state._replace(page=sighting.page) if is_its_capture and sighting.page else state
    if event == Event.UNAVAILABLE:
        return state._replace(answers=_with_failure(answers, sighting, site.night)) if state.page else state
    if event in (Event.PAGE, Event.SAME):
        answers = _with_robots(answers, sighting)
    if sighting.page and sighting.page.is_cut and not _follows_cut_captures(state, sighting, site):
        return state._replace(answers=answers)
    if site.is_collapsing and is_loss(state, sighting, site) and not _confirms_hold(answers, sighting):
        held_at = answers.held_at if answers.held == event else sighting.time
        return state._replace(answers=answers._replace(held=event, held_at=held_at))

    if event == Event.PAGE:
        if _replaces_page(state, sighting, site):
            state = state._replace(page=sighting.page)
            answers = answers._replace(page_at=sighting.time or answers.page_at)
        if answers.notice and sighting.is_news(answers.notice_at):
            answers = answers._replace(notice=None)
    elif event in NOTICES and sighting.is_news(answers.page_at) and sighting.is_news(answers.notice_at):
        moved_to = answers.moved_to if answers.absence and not sighting.is_news(answers.answered_at) else None
        answers = answers._replace(
            notice=NOTICES[event], notice_at=sighting.time or answers.notice_at, moved_to=moved_to or sighting.moved_to
        )
    is_whole = event in (Event.PAGE, Event.SAME) and state.page and not state.page.is_cut
    if is_whole and sighting.time and sighting.is_news(answers.whole_at):
        answers = answers._replace(whole_at=sighting.time)
    return state._replace(answers=_as_answered(answers, sighting))


def _what_is_repeated(state: UrlState, sighting: Sighting) -> Sighting:
    """A 304 stands for the last body that the crawler got, and a revisit for the body with its digest."""
    page, answers = state.page, state.answers
    if page and sighting.digest and sighting.digest == page.digest and sighting.event == Event.SAME:
        return sighting._replace(event=Event.PAGE, page=page)
    if sighting.event != Event.SAME:
        return sighting
    if sighting.page:
        return sighting._replace(event=Event.PAGE)
    if answers.held in (*NOTICES, Event.PAGE) and sighting.is_news(answers.held_at):
        # A gutted page's text was not kept, so its hold goes on.
        return sighting._replace(event=Event.SEEN if answers.held == Event.PAGE else Event(answers.held))
    is_of_another_url = sighting.refers_to and same_url_key(sighting.refers_to) != same_url_key(state.url)
    is_of_a_wall = answers.failures and sighting.digest and page and page.digest
    return sighting._replace(event=Event.UNAVAILABLE) if is_of_another_url or is_of_a_wall else sighting


def _with_failure(answers: Answers, sighting: Sighting, night: datetime) -> Answers:
    """One time for each day counts. Only the first and the last few can decide anything."""
    if not sighting.is_news(answers.answered_at):
        return answers
    days = {time.date(): time for time in sorted([*(answers.failures or ()), sighting.time or night])}
    first, *later = days.values()
    return answers._replace(failures=[first, *later[-FEWEST_FAILED_NIGHTS:]])


def _with_robots(answers: Answers, sighting: Sighting) -> Answers:
    """A 304 need not repeat the header, so its silence lifts a ban only if the server has sent one with a 304."""
    is_304 = sighting.event == Event.SAME and sighting.digest is None
    if (sighting.robots is None and not (is_304 and answers.is_barred_by_304)) or not sighting.is_news(
        answers.robots_at
    ):
        return answers
    barred = barred_from(sighting.robots)
    return answers._replace(
        barred_from=barred, robots_at=sighting.time or answers.robots_at, is_barred_by_304=is_304 and bool(barred)
    )


def _follows_cut_captures(state: UrlState, sighting: Sighting, site: SiteNight) -> bool:
    """A whole capture stands until it is old, and a cut one until another is not much shorter."""
    last = state.page
    if last is None or not last.has_text:
        return True
    if sighting.page and 2 * (sighting.page.text_chars or 0) < (last.text_chars or 0):
        return False
    whole_at = state.answers.whole_at or state.text_first_seen or site.night
    return bool(last.is_cut) or (sighting.time or site.night) - whole_at > _patience(site)


def _replaces_page(state: UrlState, sighting: Sighting, site: SiteNight) -> bool:
    """A whole capture that arrives late still takes the place of the cut ones that followed it."""
    since = state.answers.page_at
    if since and state.page and state.page.is_cut and sighting.page and not sighting.page.is_cut:
        return sighting.is_news(since - _patience(site)) and sighting.is_news(state.answers.whole_at)
    return sighting.is_news(since)


def _confirms_hold(answers: Answers, sighting: Sighting) -> bool:
    return answers.held == sighting.event and sighting.is_news(answers.held_at and answers.held_at + SHORTEST_HOLD)


def _as_answered(answers: Answers, sighting: Sighting) -> Answers:
    """The newest answer says whether there is a body, and ends the failures and the hold that came before it."""
    if not sighting.is_news(answers.answered_at):
        return answers
    is_still_held = not sighting.is_news(answers.held_at)
    return answers._replace(
        absence=ABSENCES.get(sighting.event),
        answered_at=sighting.time or answers.answered_at,
        moved_to=sighting.moved_to if sighting.event == Event.MOVED or not answers.notice else answers.moved_to,
        held=answers.held if is_still_held else None,
        held_at=answers.held_at if is_still_held else None,
        failures=[time for time in answers.failures or () if not sighting.is_news(time)] or None,
    )


def _with_fate(state: UrlState, past: UrlState | None, site: SiteNight) -> UrlState:
    """Whether the URL is gone, and whether a search may show it."""
    page, answers = state.page, state.answers
    if _expiry(state, site) < site.night:
        answers = answers._replace(absence=answers.absence or "expired")
    days = answers.failures or []
    is_unavailable = len(days) >= FEWEST_FAILED_NIGHTS and days[-1] - days[0] >= _patience(site)
    gone = answers.absence or answers.notice or ("unavailable" if is_unavailable else None if page else "no_page")
    noindex = any(time <= site.night for time in _bans(state))
    # A URL cannot come back without a text to give the index.
    can_be_served = page and page.has_text and (page.text_key or (past and past.searchable))
    if can_be_served and not gone and not noindex:
        return state._replace(answers=answers, gone=None, noindex=False, searchable=True, deleted=None)
    return state._replace(
        answers=answers,
        gone=gone,
        noindex=noindex,
        searchable=False,
        deleted=state.deleted or site.night,
        duplicate_of=None,
        similarity=None,
    )


def _with_text(state: UrlState, past: UrlState | None, site: SiteNight) -> UrlState:
    """The age of the page's text, and whether the corpus keeps it."""
    page, earlier, night = state.page, past.page if past else None, site.night
    if page is None:
        return state._replace(stored=None, text_first_seen=None, text_first_fetched=None)
    if not (earlier and _is_same_text(page, earlier, site)):
        state = state._replace(text_first_seen=night, text_first_fetched=min(page.fetched_at or night, night))
    if not site.config.output.corpus or (state.deleted and state.deleted + _retention(site) <= night):
        return state._replace(stored=None)
    if state.stored and earlier and page.is_same_document(earlier):
        return state
    return state._replace(stored=night if page.text_key and page.has_text and not state.noindex else None)


def _with_deadline(state: UrlState, site: SiteNight) -> UrlState:
    """When time alone will change the state; or that it is no longer worth a row."""
    answers, expiry = state.answers, _expiry(state, site)
    if state.searchable:
        return state._replace(due=min([expiry, *_bans(state)]))
    if state.stored and state.deleted:
        return state._replace(due=state.deleted + _retention(site))
    if state.page is None and answers.absence is None:
        # That an unknown URL gave a file or a 304 matters only until the late captures are in.
        if answers == Answers() or is_asset_address(state.url):
            return state._replace(gone=FORGOTTEN)
        expiry = min(expiry, (state.last_seen or site.night) + _patience(site))
    return state._replace(gone=FORGOTTEN) if expiry < site.night else state._replace(due=expiry)


def _change(past: UrlState | None, state: UrlState) -> Change | None:
    """It follows from the two states alone, so replaying the feed cannot drift from the index."""
    served = past.page if past and past.searchable else None
    if not (state.searchable and state.page):
        return Change("delete", state.gone or ("noindex" if state.noindex else "empty")) if served else None
    if served is None:
        return Change("upsert", "restored" if past and past.page else "new")
    reason = state.page.difference(served)
    return Change("upsert", reason) if reason else None


def _is_same_text(page: Version, earlier: Version, site: SiteNight) -> bool:
    """A text's age survives small edits, so that an original stays one when it is corrected."""
    threshold = site.config.duplicates.similarity
    return page.content_hash == earlier.content_hash or similarity(page.signature, earlier.signature) >= threshold


def _bans(state: UrlState) -> list[datetime]:
    return [time for time in (state.page and state.page.barred_from, state.answers.barred_from) if time]


def _expiry(state: UrlState, site: SiteNight) -> datetime:
    return (state.last_seen or site.night) + timedelta(site.config.duplicates.expire_days)


def _patience(site: SiteNight) -> timedelta:
    return timedelta(site.config.feed.unavailable_days)


def _retention(site: SiteNight) -> timedelta:
    return timedelta(site.config.feed.keep_deleted_days)
