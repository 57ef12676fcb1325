"""The figures as an Excel workbook."""

import io
import re

import xlsxwriter

from polaridad.report.figures import Figures
from polaridad.report.sheets import Percent, Sheets
from polaridad.report.wording import LANGUAGES, Wording
from polaridad.tables.new_workbook import MAX_CELL_LENGTH, write_text

_LONGEST_NAME = 31
_NARROWEST, _WIDEST = 10, 90


def render_workbook(
    figures: Figures, language: str | None = None, title: str | None = None
) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        heading = workbook.add_format({"bold": True, "bottom": 1, "text_wrap": True})
        wrapped = workbook.add_format({"text_wrap": True, "valign": "top"})
        percent = workbook.add_format({"num_format": "0%", "valign": "top"})
        taken: set[str] = set()
        for name, header, rows in Sheets(figures, Wording(language or LANGUAGES[0])):
            header = [title] if title and not taken else header
            sheet = workbook.add_worksheet(_free_name(name, taken))
            sheet.freeze_panes(1, 0)
            widths = [_NARROWEST] * len(header)
            for row, cells in enumerate([header, *rows]):
                for column, cell in enumerate(cells):
                    if isinstance(cell, str):
                        text = cell[:MAX_CELL_LENGTH].encode(errors="replace").decode()
                        write_text(sheet, row, column, text, wrapped if row else heading)
                        widths[column] = max(widths[column], len(text) + 2)
                    elif isinstance(cell, Percent):
                        sheet.write_number(row, column, cell / 100, percent)
                    elif cell is not None:
                        sheet.write_number(row, column, cell, wrapped)
            for column, width in enumerate(widths):
                sheet.set_column(column, column, min(width, _WIDEST))
    return file.getvalue()


def _free_name(wanted: str, taken: set[str]) -> str:
    """A name that Excel accepts for a sheet, which is then taken."""
    wanted = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", wanted)
    name = wanted[:_LONGEST_NAME].strip()
    if name.lower() in taken:
        name = f"{name[: _LONGEST_NAME - 5]} ({len(taken) + 1})"
    taken.add(name.lower())
    return name
