"""From examples and strokes to a brush. `lessons` is the way in."""
