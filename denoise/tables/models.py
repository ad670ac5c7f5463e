"""The three small models of scripts/train_tables.py."""

import gzip
from dataclasses import asdict, dataclass
from functools import cache
from importlib import resources

import orjson

from denoise.model.trees import Trees

FILE_NAME = "models.json.gz"


@dataclass(frozen=True)
class TableModels:
    # Whether a candidate is a data table: by its markup alone, and then with its cells.
    screen: Trees
    data: Trees
    sensor: Trees

    def to_bytes(self) -> bytes:
        return gzip.compress(orjson.dumps(asdict(self)), mtime=0)


@cache
def shipped_models() -> TableModels:
    stored = orjson.loads(gzip.decompress(resources.files(__package__).joinpath(FILE_NAME).read_bytes()))
    return TableModels(**{name: Trees(**model) for name, model in stored.items()})
