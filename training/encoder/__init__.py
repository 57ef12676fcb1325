"""Training the transformer of `accurate`; README.md has the steps."""
