"""How profiles reach their pages: by broadcast as far as memory allows, and else joined to the tasks that need them."""

from collections.abc import Mapping
from dataclasses import dataclass

from pyspark import Broadcast, SparkContext
from pyspark.sql import DataFrame

from denoise.site.profile import Profile


class ProfileCache:
    """Profiles, each decoded when it is first needed. One that is broadcast serves all the tasks of its worker."""

    def __init__(self, stored: Mapping[str, bytes], others: "ProfileCache | None" = None) -> None:
        self._stored, self._others = stored, others
        self._decoded: dict[str, Profile] = {}

    def get(self, site: str) -> Profile | None:
        if site not in self._stored:
            return self._others.get(site) if self._others else None
        if site not in self._decoded:
            self._decoded[site] = Profile.from_bytes(self._stored[site])
        return self._decoded[site]


@dataclass(frozen=True)
class Delivery:
    shared: "Broadcast[ProfileCache]"
    # The `site` and `profile` of the others, if there are any.
    rest: DataFrame | None
    broadcast: int
    joined: int

    @classmethod
    def empty(cls, context: SparkContext) -> "Delivery":
        return cls(context.broadcast(ProfileCache({})), None, 0, 0)

    @classmethod
    def plan(cls, profiles: DataFrame, room_bytes: float) -> "Delivery":
        """Fill the broadcast from the largest `pages_tonight` down. n pages make at most √(2n) sizes of site."""
        spark = profiles.sparkSession
        query = "SELECT pages_tonight, count(*) AS sites, sum(profile_bytes) AS bytes FROM {profiles} GROUP BY 1"
        broadcast, joined, fewest_pages = 0, 0, 2**62
        for size in sorted(spark.sql(query, profiles=profiles).collect(), reverse=True):
            if (room_bytes := room_bytes - size.bytes) >= 0:
                broadcast, fewest_pages = broadcast + size.sites, size.pages_tonight
            else:
                joined += size.sites
        sent, rest = (
            profiles.where(f"pages_tonight {sign} {fewest_pages}").select("site", "profile") for sign in (">=", "<")
        )
        shared = spark.sparkContext.broadcast(ProfileCache(_fetched(sent) if broadcast else {}))
        return cls(shared, rest if joined else None, broadcast, joined)

    def with_joined_profiles(self, requests: DataFrame) -> DataFrame:
        """Adds a row with `task`, `site` and `profile` for each task that needs one, so that it is sent only once."""
        if self.rest is None:
            return requests
        needed = requests.select("task", "site").distinct().join(self.rest, "site", "inner")
        return requests.unionByName(needed, allowMissingColumns=True)


def _fetched(profiles: DataFrame) -> dict[str, bytes]:
    """A partition or two at a time, so that the driver's JVM never holds them all."""
    return {site: bytes(profile) for site, profile in profiles.toLocalIterator(prefetchPartitions=True)}
