"""HTML's elements by how they are laid out."""

_BLOCK = """html body address article aside blockquote caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main marquee menu nav ol p
    plaintext pre search section summary table tbody td tfoot th thead tr ul xmp"""
_INLINE = """a abbr b base bdi bdo big br button cite code del dfn em font i img input ins kbd label mark math nobr
    noscript q ruby s samp small span strike strong sub sup time tt u var wbr"""
_UNSEEN = "annotation audio canvas datalist iframe noembed noframes rp rt script select template textarea title video"
_OTHER = "embed rb source track"

# Code 0 stands for every element that is not listed. Stored paths are hashed from the codes, so new names go last.
NAMES = ("", *f"{_BLOCK} {_INLINE} {_UNSEEN} {_OTHER}".split())
CODES = {name: code for code, name in enumerate(NAMES)}


def tag_set(names: str) -> frozenset[str]:
    return frozenset(names.split())


def by_code(names: frozenset[str]) -> bytes:
    """A set as a table that compiled loops index with `node.code`."""
    return bytes(name in names for name in NAMES)


BLOCK = tag_set(_BLOCK)
UNSEEN = tag_set(_UNSEEN)
PREFORMATTED = tag_set("pre xmp listing plaintext")
HEADING = tag_set("h1 h2 h3 h4 h5 h6")
CELL = tag_set("td th")
