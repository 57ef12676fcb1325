"""The library's errors as the command tells them: with the option that settles each."""

from polaridad import errors

_COLUMN_OPTIONS = {
    "text": "--text-column",
    "label": "--label-column, or give --qrel",
    "date": "--date-column",
    "group": "--by",
}
_ENCODING = "name the encoding with --encoding, such as cp1252, mac-roman or utf-16le"


def worded(error: errors.PolaridadError, command: str | None = None) -> str:
    match error:
        case errors.AmbiguousSheet() | errors.MissingSheet():
            return f"{error}; choose with --sheet"
        case errors.AmbiguousColumn() | errors.MissingColumn():
            return f"{error}; choose with {_COLUMN_OPTIONS[error.role]}"
        case errors.NoLabels():
            return f"{error}; check --label-column or --qrel"
        case errors.AmbiguousHeader():
            return f"{error}; say --header or --no-header"
        case errors.ColumnTaken():
            return f"{error}; name ours apart, as with --prefix new_"
        case errors.AmbiguousQuotes():
            return f"{error}; say --quotes or --no-quotes"
        case errors.UnknownEncoding() | errors.BrokenRow(cause="bytes"):
            return f"{error}; {_ENCODING}"
        case errors.BrokenRow() if command in ("predict", "opinions"):
            return f"{error}, or set such rows aside with --rejects FILE"
        case errors.MissingHead():
            return f"{error}; say --model {error.choices[0]}"
        case errors.UnclearDates():
            return f"{error}; say --date-order dmy, mdy or ymd"
    return str(error)
