"""Pictures, sketches and users' text as terminal characters, on Rich alone."""
