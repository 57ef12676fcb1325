"""Plumbing that knows no Spanish: compilation, hashing, batches, processes, files."""
