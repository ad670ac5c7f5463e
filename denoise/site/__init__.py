"""What pages have in common: keywords, entropy, profiles and fingerprints."""
