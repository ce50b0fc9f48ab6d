"""The Replay tab shows what fires in real conversations, and lets the author judge it."""
