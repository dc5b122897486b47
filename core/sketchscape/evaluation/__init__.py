"""Measuring labellers and matchers on photos whose masks and sketches are known."""
