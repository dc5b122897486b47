"""TEMPORARY: until library.py imports from status and removal."""

from sketchscape.indexing.removal import prune, remove_folder  # noqa: F401
from sketchscape.indexing.status import library_status  # noqa: F401
