"""Tells a login, a bot check or another wall by its address, or by its words where it is no page."""

import re
from itertools import takewhile
from urllib.parse import unquote

from denoise.hosts import host_and_path

_LOGIN = r"log[-_]?[io]n|sign[-_]?(?:in|on)|sso|o?auth2?|authenticate|authori[sz]e|(?:re|h)?captcha"
_WALL_HOST = re.compile(rf"{_LOGIN}|accounts|passport|idp|consent|guce|verify|challenges?|maintenance")
# These name a wall wherever they stand in a path: /users/sign_in, /ServiceLogin.
_WALL_SEGMENT = re.compile(
    rf"(?:(?:user|member|account|customer|service|cas|sso|auth|do|show|to)[-_]?)?(?:{_LOGIN})"
    r"(?:[-_]?(?:page|form|required|redirect|check))?|cdn-cgi|validatecaptcha|anmelden|connexion"
    r"|(?:cookie|age|bot|security|human)[-_]?(?:consent|wall|gate|check|verification)|access[-_]?denied"
)
# These are also subjects, as in /cars/maintenance/tyres, so they count only as the whole path.
_WALL_PATH = re.compile(
    r"(?:[a-z]{2}(?:-[a-z]{2})?/)?(?:challenge|consent|verify|verification|maintenance|paywall|blocked|sorry)(?:/index)?"
)
# What follows these is an article's or a subject's name: /docs/auth, /tag/captcha.
_WRITINGS = re.compile(r"blogs?|docs?|documentation|guides?|wiki|tags?|category|topics?|news|articles?|posts?|help")
_LOGIN_SCRIPTS = frozenset({"wp-login", "special:userlogin"})
_ENDING = re.compile(r"(?:\.(?:php|s?html?|aspx?|jsp|cgi|do|action|srf))?(?:;.*)?$")
# Forums and wikis have one script for all their pages.
_WALL_QUERY = re.compile(r"[?&](?:(?:action|mode?|do|act|view)=log(?:in|ging)|title=special:userlogin)(?:[&#]|$)")
_LONGEST_REFUSAL = 600
_REFUSAL = re.compile(
    r"too many|rate.?limit|captcha|try again|retry|busy|overload|unavailable|maintenance|timed? ?out|forbidden|denied"
    r"|unauthori[sz]ed|blocked|log ?in|繁忙|频繁|稍后|维护|验证|登录|拒绝"
)


def is_wall_address(url: str) -> bool:
    """Only whole host labels and path segments count, so /author/jane and /30-day-challenge are ordinary pages."""
    host, path = host_and_path(url)
    # The last two labels are the site's own name.
    if any(map(_WALL_HOST.fullmatch, host.split(".")[:-2])) or _WALL_QUERY.search(unquote(url).lower()):
        return True
    segments = [_ENDING.sub("", segment[:100]) for segment in unquote(path).lower().split("/") if segment]
    if _WALL_PATH.fullmatch("/".join(segments)) or not _LOGIN_SCRIPTS.isdisjoint(segments):
        return True
    return any(map(_WALL_SEGMENT.fullmatch, takewhile(lambda segment: not _WRITINGS.fullmatch(segment), segments)))


def is_refusal(body: bytes) -> bool:
    """Whether text or JSON is a wall's or a busy server's few words, which some send with status 200."""
    return len(body) <= _LONGEST_REFUSAL and _REFUSAL.search(body.decode(errors="replace").lower()) is not None
