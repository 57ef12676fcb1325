"""The report, and the server with its page."""
