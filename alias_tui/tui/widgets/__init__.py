"""A widget takes values and posts messages."""
