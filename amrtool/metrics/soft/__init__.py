"""Metrics that give credit for similar words, from word vectors."""
