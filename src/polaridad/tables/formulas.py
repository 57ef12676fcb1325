"""The apostrophe that keeps a spreadsheet from running a cell of a CSV."""

import pyarrow as pa
import pyarrow.compute as pc

from polaridad.tables.arrays import concatenate

# `@ana hola` and `+34 600` can run nothing. A function needs `name(`, another program
# `name|topic!`, and another file `[name]`, `'name'!` or `'name'#`.
_RUNS = r"(?s)^(?:\s*=|(?:[\t\r]|\s*[+\-@]).*?(?:[\w\x{c0}-\x{1fff}]\s*\(|[|\]].*!|'[!#]))"


def guarded(cells: pa.Array) -> tuple[pa.Array, int]:
    """The cells, with an apostrophe before those that could run, and how many they are."""
    risky = pc.match_substring_regex(cells, _RUNS)
    count = pc.sum(risky).as_py() or 0
    return pc.if_else(risky, concatenate("'", cells), cells) if count else cells, count


def unguarded(texts: pa.Array) -> pa.Array:
    """Texts as they were before any program guarded them."""
    if not pc.any(pc.starts_with(texts, "'")).as_py():
        return texts
    return pc.replace_substring_regex(texts, r"^'([\t\r]|\s*[=+\-@])", r"\1")
