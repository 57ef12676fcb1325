"""The error that users can act on, and the limit that every interface shares."""


class PolaridadError(ValueError):
    """Bad input. The message is one line that names the cause and says what to do."""


MAX_TEXT_LENGTH = 2_000_000
"""Characters in the longest text that we read: several novels' worth."""
