"""Parsers and learned ensemblers. Only this package imports torch and transformers."""
