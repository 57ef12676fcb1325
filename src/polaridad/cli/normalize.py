"""`polaridad normalize`: show texts as a recipe's features see them."""

from typing import Annotated

import typer

from polaridad.cli.terminal import printable, texts_or_lines


def normalize(
    texts: Annotated[
        list[str] | None, typer.Argument(help="Texts; without any, lines of standard input.")
    ] = None,
    recipe: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="fast, paper, or a TOML file.")
    ] = "fast",
    steps: Annotated[bool, typer.Option("--steps", help="Show the text after each step.")] = False,
) -> None:
    """Show texts as the normaliser leaves them."""
    from polaridad.recipes import get_recipe
    from polaridad.text import display

    settings = get_recipe(recipe)
    for text in texts_or_lines(texts):
        if not steps:
            typer.echo(display.normalize(text, settings))
            continue
        for step, result in [
            ("text", printable(text)),
            *display.normalize_by_steps(text, settings),
        ]:
            typer.echo(f"{typer.style(step.ljust(16), dim=True)}  {result}")
        typer.echo()
