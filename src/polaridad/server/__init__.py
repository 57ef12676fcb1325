"""The HTTP API, and the page for people who do not program."""
