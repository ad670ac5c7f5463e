"""What a page can be. The models' outputs follow this order."""

CONTENT_TYPES = ("article", "documentation", "forum", "product", "listing", "service")
CONTENTLESS_TYPES = ("not_found", "blocked", "redirect", "empty")
