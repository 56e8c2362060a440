"""Merging by vote: the union of the candidates, its tally, and a coherent graph from it."""
