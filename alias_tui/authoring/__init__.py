"""What an author does to ways: drafts, word effects, splits, the choice of a bar, and tuning."""
