"""The command line. Each command is a small module, loaded only when it is run."""

import gc
import sys
from importlib import import_module

import click

import probcalc
from probcalc.cli import console
from probcalc.errors import ProbcalcError
from probcalc.phrases import quoted, suggestion

COMMANDS = ("odds", "games", "tables", "sheet", "diff", "check", "audit", "formula", "sync")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            return import_module(f"probcalc.cli.{cmd_name}").command  # type: ignore[no-any-return]
        if ctx.resilient_parsing:
            return None
        raise ProbcalcError(f"there is no command {quoted(cmd_name)}. {suggestion(cmd_name, COMMANDS)}")


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(probcalc.__version__, message="probcalc %(version)s")
@click.pass_context
def probcalc_command(ctx: click.Context) -> None:
    """Exact odds for tabletop games.

    \b
    Examples:
      probcalc odds pbta move stat=1 helpers=1
      probcalc odds 4d6kh3 --at-least 15
      probcalc tables --out tables
    """
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())


def run(arguments: list[str]) -> int:
    """Run a command, and give its exit status."""
    try:
        return probcalc_command.main(arguments, "probcalc", standalone_mode=False, windows_expand_args=False) or 0
    except ProbcalcError as error:
        console.complain(f"error: {error}")
    except click.ClickException as error:
        console.complain(f"error: {error.format_message()[:300]} See --help.")
    except (click.Abort, KeyboardInterrupt):
        console.complain("Stopped.")
        return 130
    return 2


def main() -> None:
    gc.freeze()  # what is imported lives to the end, and sweeping it at exit is a seventh of a simple question
    sys.exit(run(sys.argv[1:]))
