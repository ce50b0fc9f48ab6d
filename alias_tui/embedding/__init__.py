"""This package turns text into vectors: it finds a model, runs it, and caches what it gives."""
