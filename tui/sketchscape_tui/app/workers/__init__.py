"""Work that is kept off the thread that takes keys: searching, indexing and writing."""
