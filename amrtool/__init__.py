"""Check, score and ensemble Abstract Meaning Representation graphs."""

__version__ = "0.1.0"
