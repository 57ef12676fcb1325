"""The error that users can act on."""


class PolaridadError(ValueError):
    """Bad input. The message is one line that names the cause and says what to do."""
