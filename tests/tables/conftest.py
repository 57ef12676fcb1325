import pytest

import polaridad
from polaridad.tables import Reader, ReadOptions, in_memory, streams, with_answers, write


@pytest.fixture(scope="session")
def read():
    """`read(name, content, **options)`: the file's rows and its texts."""

    def read(name, content, on_reject=None, **options):
        data = content.encode() if isinstance(content, str) else content
        handler = [on_reject] if on_reject else []
        batches = list(Reader(in_memory(name, data), ReadOptions(**options), *handler))
        rows = [row for batch in batches for row in batch.table.to_pylist()]
        return rows, [text for batch in batches for text in batch.texts.to_pylist()]

    return read


@pytest.fixture(scope="session")
def convert():
    """`convert(source, name, label=False, **options)`: the bytes of the source in that format."""

    def answer(texts):
        return polaridad.load("fast").assess(texts, 3).columns(4)

    def convert(source, name, label=False, **options):
        batches = with_answers(Reader(source), answer) if label else Reader(source)
        write(batches, target := in_memory(name), **options)
        return target.getvalue()

    return convert


@pytest.fixture
def small_blocks(monkeypatch):
    """Makes a small file behave like a large one, with rows on the edges of blocks."""
    monkeypatch.setattr(streams, "BLOCK_BYTES", 256)
