"""From normalised tokens to weighted columns."""
