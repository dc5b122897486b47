"""The library on disk: SQLite as the source of truth, and arrays derived from it."""
