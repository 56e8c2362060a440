"""Fixing records.

`safe` fixes keep a graph's meaning. `syntax` and `unsafe` guess, and may lose parts. `fix` applies
them as `edits` to the text.
"""
