"""Wording shared by messages."""


def count_of(count: int, noun: str) -> str:
    """Return `1 graph` or `1,011 graphs`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
