"""What each key does: the table of actions, and the user's changes to it."""
