"""Finding a workspace, and reading and writing its files."""
