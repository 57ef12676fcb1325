"""Models: how they score, decide, explain, learn and are stored."""
