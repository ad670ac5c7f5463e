"""How alike two texts are, by their signatures."""


def similarity(left: bytes | None, right: bytes | None) -> float:
    """The share of bytes on which two signatures agree; 0 if either text is too short to have one."""
    if left is None or right is None:
        return 0.0
    differences = int.from_bytes(left) ^ int.from_bytes(right)
    return differences.to_bytes(len(left)).count(0) / len(left)
