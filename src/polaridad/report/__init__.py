"""The report: `assess_rows`, then `compute_figures`, then `render_page` or `render_workbook`."""
