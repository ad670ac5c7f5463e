"""What a site's pages have in common: its sample, counts, entropy and profile."""
