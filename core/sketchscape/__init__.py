"""Find a photo from a sketch of what is where in it."""
