"""Everything that reads or writes files: the engine's formats, our own, and safe saves."""
