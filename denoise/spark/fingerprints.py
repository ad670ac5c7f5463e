"""The index's fingerprints in a form that every worker can hold, so that the first pass can skip a page at once."""

from dataclasses import dataclass
from math import isnan

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pyspark.sql import DataFrame

from denoise.page_types import CONTENT_TYPES, CONTENTLESS_TYPES
from denoise.pipeline.rows import Row

_TYPES = (*CONTENT_TYPES, *CONTENTLESS_TYPES)


@dataclass(frozen=True)
class KnownFingerprints:
    """17 bytes a URL. A fingerprint covers its page's URL, so that needs no place here."""

    in_order: NDArray[np.int64]
    fits: NDArray[np.float64]
    types: NDArray[np.int8]

    @classmethod
    def of(cls, index: DataFrame) -> "KnownFingerprints":
        columns = "fingerprint", "fit", f"tinyint(array_position(array{_TYPES}, page_type) - 1) AS type"
        found: pd.DataFrame = index.where("fingerprint IS NOT NULL").selectExpr(*columns).toPandas()
        found = found.sort_values("fingerprint")
        return cls(*(found[name].to_numpy(kind) for name, kind in zip(found, ("i8", "f8", "i1"), strict=True)))

    def get(self, fingerprint: int, /) -> Row | None:
        at = self.in_order.searchsorted(fingerprint)
        if at == len(self.in_order) or self.in_order[at] != fingerprint:
            return None
        fit = float(self.fits[at])
        return {"fit": None if isnan(fit) else fit, "page_type": _TYPES[self.types[at]]}
