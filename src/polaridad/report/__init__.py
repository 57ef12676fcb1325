"""The report: `assess_rows`, then `compute_figures`, then `render_page`."""
