"""What fires in real conversations: replays, groups of like fires, and the queue for review."""
