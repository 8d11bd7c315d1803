"""The `musterbook` command. Each subcommand is a function in `config.commands`, and its docstring is its help."""

import io
import sys
from collections.abc import Sequence

import typer

from config.commands import accounts, files, hosting

app = typer.Typer(
    description="A character builder for tabletop games.",
    context_settings={"help_option_names": ["-h", "--help"]},
    add_completion=False,
    rich_markup_mode=None,  # Errors repeat what the user typed, which must stay text.
    pretty_exceptions_enable=False,
)
app.add_typer(hosting.app)
app.add_typer(accounts.app)
app.add_typer(files.app)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a subcommand and exit with its status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows a pipe or a file is written in a code page, which may lack a letter of a name or a path.
        sys.stdout.reconfigure(errors="backslashreplace")
    app(arguments, prog_name="musterbook")
