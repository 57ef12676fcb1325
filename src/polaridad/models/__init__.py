"""Using a model: its pipeline, scorers and heads, their results, and the file format."""
