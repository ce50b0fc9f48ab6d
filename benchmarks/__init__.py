"""Measurements. Each module with a `main` is a command: see docs/benchmarks.md."""
