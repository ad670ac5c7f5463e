"""Which leaves are content, and how they read as text and Markdown."""
