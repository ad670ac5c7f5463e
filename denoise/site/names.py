"""The sites that a name on the command line stands for."""

from typing import NamedTuple

from denoise.config import Config
from denoise.errors import UsageError
from denoise.hosts import fault_of_pattern, host_and_path, patterns_of
from denoise.page.urls import site_of


class SiteName(NamedTuple):
    """A host, a pattern such as `*.example.com`, or a URL."""

    given: str
    # The host or pattern; or, where the settings join or split hosts, the site that a run calls it by.
    name: str

    @classmethod
    def of(cls, given: str, config: Config) -> "SiteName":
        host, path = host_and_path(given)
        if fault := fault_of_pattern(host):
            raise UsageError(f"{given} names no site: {fault}")
        return cls(given, host if "*" in host else site_of(f"//{host}{path.rstrip('/')}/", config.sites))

    def covers(self, site: str) -> bool:
        return f"{site}/".startswith(f"{self.name}/") or self.name in patterns_of(site.partition("/")[0])
