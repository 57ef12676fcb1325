"""Each part imports only from those above it in docs/architecture.md, late imports included."""

import re
from pathlib import Path

import polaridad

PACKAGE = Path(polaridad.__file__).parent
PARTS = """errors labels runtime recipes tables text features models learning evaluation report
server cli"""


def test_imports_flow_one_way():
    order = PARTS.split()
    upward = [
        (str(path.relative_to(PACKAGE)), imported)
        for path in PACKAGE.rglob("*.py")
        if not (part := path.relative_to(PACKAGE).parts[0].removesuffix(".py")).startswith("__")
        for imported in re.findall(
            r"(?:from|import) polaridad(?:\.| import )(\w+)", path.read_text("utf-8")
        )
        if imported in order[order.index(part) + 1 :]
    ]
    assert upward == []
