"""Graphs and records: reading, writing and pairing."""
