import pytest

from denoise.crawl.walls import is_wall_address


@pytest.mark.parametrize(
    "address",
    [
        "harbour.example/login?next=/news/1",
        "harbour.example/users/sign_in",
        "harbour.example/Account/LogOn.aspx;jsessionid=1",
        "harbour.example/blog/wp-login.php",
        "harbour.example/wiki/Special%3AUserLogin",
        "harbour.example/member.php?mod=logging&action=login",
        "harbour.example/oauth2/authorize",
        "harbour.example/cdn-cgi/challenge-platform/h",
        "harbour.example/en-gb/maintenance.html",
        "harbour.example/cookie-consent/",
        "sso.harbour.example/",
        "consent.harbour.example/m?continue=1",
    ],
)
def test_a_login_or_a_check_is_a_wall(address):
    assert is_wall_address(f"https://{address}")


@pytest.mark.parametrize(
    "address",
    [
        "harbour.example/",
        "harbour.example/author/jane",
        "harbour.example/blog/designing-apis",
        "harbour.example/catalog-index",
        "harbour.example/30-day-challenge",
        "harbour.example/boats/maintenance/hulls",
        "harbour.example/docs/auth",
        "harbour.example/how-to-login-safely",
        "harbour.example/news/1?from=/login",
        "authors.harbour.example/",
        "login.example/about",
        "[broken/",
    ],
)
def test_a_word_inside_a_name_makes_no_wall(address):
    assert not is_wall_address(f"https://{address}")
