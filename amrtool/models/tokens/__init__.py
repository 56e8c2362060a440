"""Graphs as tokens and back, and the grammars of those tokens."""
