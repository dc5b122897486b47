"""Makes the bundled weights. The only place that needs torch."""
