"""Rows of text, lined up in columns."""

from collections.abc import Iterable

import click


def echo_columns(rows: Iterable[Iterable[str]]) -> None:
    # A folder's name can hold a newline or an escape sequence.
    shown = [["".join(c if c.isprintable() else "?" for c in cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    for row in shown:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())
