"""Turn web crawls into clean documents and data tables by learning each site's template."""
