"""Smatch, its subscores and their statistics."""
