"""Fits the adapter, which finds words in regions, and then the matcher's numbers for words."""
