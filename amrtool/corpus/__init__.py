"""Graphs and records: reading and writing them."""
