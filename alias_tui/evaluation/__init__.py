"""What an author does with scores: edits, reviews, labels, suggestions and the gate."""
