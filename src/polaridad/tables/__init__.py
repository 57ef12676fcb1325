"""Rows in and out: the one layer through which every command reads and writes files.

A *source* or *target* is a path, `"-"` for standard input or output, or a binary file object
whose `name` gives the format; `in_memory(name, data)` makes one.

- `ReadOptions(text_column, label_column, qrel, encoding, delimiter, ...)`: what the user settled.
- `Reader(sources, options)` streams `Batch`es: `.table` (every column, as Arrow) and `.texts`
  (Arrow strings, null where missing). `Reader.fraction` tells how far it has got.
- `preview(source, options)`: the first rows as a table, before a text column is chosen.
- `find_column(names, TEXT or LABEL, wanted)`: a column's real name, or an error that lists them;
  `guess_column` gives None instead. `as_text(column)` turns any column into strings.
- `read_labelled(sources, options)`: `.texts`, `.labels`, `.ids`, and a `.notice` on skipped rows.
- `read_qrel(source)`: id to label, from a qrel or a TASS run file.
- `with_results(batch, model.assess(batch.texts))` adds `polarity`, `confidence` and `score`.
- `write(batches, target)`, in the format of the target's extension, whole or not at all;
  `Batch.of({"name": values})` makes a batch from Python lists.
- `frames.annotate(model, frame, column)` labels a pandas, Polars, Arrow or Spark table.
"""

from polaridad.tables.arrays import as_text
from polaridad.tables.batch import Batch
from polaridad.tables.columns import LABEL, TEXT, find_column, guess_column
from polaridad.tables.labelled import Labelled, read_labelled, read_qrel
from polaridad.tables.options import ReadOptions
from polaridad.tables.reading import Reader, preview
from polaridad.tables.results import with_results
from polaridad.tables.streams import Source, in_memory
from polaridad.tables.writing import write

__all__ = [
    "LABEL",
    "TEXT",
    "Batch",
    "Labelled",
    "ReadOptions",
    "Reader",
    "Source",
    "as_text",
    "find_column",
    "guess_column",
    "in_memory",
    "preview",
    "read_labelled",
    "read_qrel",
    "with_results",
    "write",
]
