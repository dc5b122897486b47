"""Fits the tolerant matcher's numbers to sketches of the training photos."""
