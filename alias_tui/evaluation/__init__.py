"""What the fires mean: totals, flips, the verdict, bleed, replays and the gate's checks."""
