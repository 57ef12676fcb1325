"""Rows in and out: the one layer through which every command reads and writes files.

A *source* or *target* is a path, `"-"` for standard input or output, or a binary file object
whose `name` gives the format; `in_memory(name, data)` makes one.
"""

from polaridad.tables.answers import with_answers
from polaridad.tables.arrays import as_text
from polaridad.tables.batch import Batch
from polaridad.tables.columns import LABEL, find_column, guess_column
from polaridad.tables.labelled import Labelled, read_labelled, read_qrel
from polaridad.tables.options import Layout, ReadOptions
from polaridad.tables.reading import Reader
from polaridad.tables.streams import in_memory
from polaridad.tables.writing import write

__all__ = [
    "LABEL",
    "Batch",
    "Labelled",
    "Layout",
    "ReadOptions",
    "Reader",
    "as_text",
    "find_column",
    "guess_column",
    "in_memory",
    "read_labelled",
    "read_qrel",
    "with_answers",
    "write",
]
