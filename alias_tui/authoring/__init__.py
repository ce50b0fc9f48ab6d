"""What an author does to aliases: drafts, word effects, splits, the bar and suggestions."""
