"""Learning from the user: remembered finds, taught brushes and corrected labels."""
