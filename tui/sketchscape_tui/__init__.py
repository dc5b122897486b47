"""Sketchscape in a terminal: commands above the app above rendering."""
