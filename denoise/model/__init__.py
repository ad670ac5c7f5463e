"""Which leaves are content, and what kind of page they make."""
