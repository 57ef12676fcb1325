"""`polaridad explain`: which words pushed a text's result, and how far."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from polaridad.cli import options
from polaridad.cli.terminal import printable, texts_or_lines
from polaridad.recipes import DEFAULT

if TYPE_CHECKING:
    from polaridad.models.explanation import Explanation

_BAR_WIDTH = 20
_MOST_ROWS = 25


def explain(
    texts: Annotated[
        list[str] | None, typer.Argument(help="Texts; without any, lines of standard input.")
    ] = None,
    model: options.Model = DEFAULT,
    levels: options.Levels = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Write a JSON object for each text.")
    ] = False,
) -> None:
    """Show how far each word, phrase and emoji pushed the result."""
    from polaridad.models.model import load

    classifier = load(model)
    for text in texts_or_lines(texts):
        explanation = classifier.explain(text, levels)
        if as_json:
            typer.echo(json.dumps(explanation.to_dict()))
        else:
            _show(explanation)


def _show(explanation: "Explanation") -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from polaridad.models.explanation import colour_of

    def shade(strength: float) -> str:
        tint = (round(255 + (part - 255) * abs(strength) * 0.6) for part in colour_of(strength))
        return "black on rgb({},{},{})".format(*tint) if abs(strength) > 0.1 else ""

    console = Console(highlight=False)
    verdict = f"{printable(explanation.label)}  confidence {explanation.confidence:.0%}"
    if explanation.score is not None:
        verdict += f"  score {explanation.score:+.2f}"
    console.print(Text(verdict, "bold"))
    console.print(Text.assemble(*((printable(t), shade(s)) for t, s in explanation.shaded())))

    strongest = sorted(explanation.parts, key=lambda part: -abs(part.weight))
    table = Table(box=None, pad_edge=False, header_style="dim")
    for title in ("characters", "text", "weight", ""):
        table.add_column(title, justify="right" if title in ("characters", "weight") else "left")
    for start, end, text, weight in sorted(strongest[:_MOST_ROWS]):
        bar = Text(
            "■" * round(abs(weight) * _BAR_WIDTH), "rgb({},{},{})".format(*colour_of(weight))
        )
        table.add_row(f"{start}-{end}", Text(printable(text)), f"{weight:+.3f}", bar)
    if rest := strongest[_MOST_ROWS:]:
        table.add_row("", f"({len(rest):,} more)", f"{sum(part.weight for part in rest):+.3f}")
    if explanation.additive:
        table.add_row("", "(bias)", f"{explanation.bias:+.3f}", style="dim")
    else:
        table.caption = "Each weight is what is lost without that word."
    console.print(table, "")
