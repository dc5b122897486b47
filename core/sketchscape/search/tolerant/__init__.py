"""The default matcher, which forgives a wrong label or a wrong place. Start at `terms`."""
