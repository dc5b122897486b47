"""Queries: sketches, the ways to write and draw them, and mixes of proportions."""
