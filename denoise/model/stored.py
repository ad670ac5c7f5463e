"""All that is learned, and its file."""

import gzip
from dataclasses import asdict, dataclass, field, replace
from functools import cache, lru_cache
from importlib import resources
from typing import Any

import orjson
import xxhash

from denoise.errors import UsageError
from denoise.model.corrections import Corrections
from denoise.model.lexicons import Lexicon, Lexicons, TypeLexicon
from denoise.model.network import Network
from denoise.model.trees import Trees

# Raised whenever a measure changes its meaning, so that an old model is refused instead of misled.
FORMAT = 4
# The format of release 0.2.0, and a hash of the biases of the network that it shipped.
_EARLIER_FORMAT, _EARLIER_NETWORK = 3, "dc60303d121d04bd"


@dataclass(frozen=True)
class Model:
    lexicons: Lexicons
    # The network judges a leaf by its page alone, and the trees add what its site says.
    network: Network
    site_trees: Trees
    # These read a page's overview.
    type_trees: Trees
    confidence_trees: Trees
    # What a user's labels add to the network's opinion, and to the final score.
    opinion_corrections: Corrections = field(default_factory=Corrections)
    score_corrections: Corrections = field(default_factory=Corrections)

    def to_bytes(self) -> bytes:
        return gzip.compress(orjson.dumps({"format": FORMAT, **asdict(self)}), mtime=0)


@cache
def shipped_model() -> bytes:
    return resources.files(__package__).joinpath("model.json.gz").read_bytes()


@lru_cache(maxsize=2)
def read_model(data: bytes) -> Model:
    try:
        stored = orjson.loads(gzip.decompress(data))
        if _is_earlier_shipped_model(stored):
            return replace(read_model(shipped_model()), **_corrections_in(stored))
        if stored["format"] != FORMAT:
            raise UsageError(
                "model.path was trained by another release of denoise: train it again with `denoise train`"
            )
        words = stored["lexicons"]
        lexicons = Lexicons(Lexicon(**words["text"]), Lexicon(**words["labels"]), TypeLexicon(**words["types"]))
        site, types, confidence = (Trees(**stored[f"{n}_trees"]) for n in ("site", "type", "confidence"))
        # Reading the trees finds any damage now, and not on every page.
        _ = site.forests, types.forests, confidence.forests
        return Model(lexicons, Network(**stored["network"]), site, types, confidence, **_corrections_in(stored))
    except (OSError, EOFError, ValueError, LookupError, TypeError) as error:
        raise UsageError("model.path is not a model written by `denoise train`") from error


def _is_earlier_shipped_model(stored: dict[str, Any]) -> bool:
    """What a user added to it names places on pages, and no measures. So it applies to the present model too."""
    is_earlier = stored["format"] == _EARLIER_FORMAT
    return is_earlier and xxhash.xxh3_64_hexdigest(orjson.dumps(stored["network"]["biases"])) == _EARLIER_NETWORK


def _corrections_in(stored: dict[str, Any]) -> dict[str, Any]:
    return {name: Corrections(**stored[name]) for name in ("opinion_corrections", "score_corrections")}
