"""The command line. It runs the commands that `options/commands.py` lists."""

import gc
import os
import signal
import sys
from importlib import import_module
from types import FrameType

import click
from click.shell_completion import CompletionItem

import probcalc
from probcalc import files, lazy, runtime, usage
from probcalc.cli import console
from probcalc.errors import ProbcalcError
from probcalc.game.file import shipped
from probcalc.options import commands as listed
from probcalc.options import given
from probcalc.phrases import near_miss, quoted

__getattr__ = lazy.modules(__name__, "completion", "guard")
_COMPLETING = "_PROBCALC_COMPLETE"
_OWN_OPTIONS = ("-h", "--help", "--version", "--")
_WHERE_TO_LOOK = "`probcalc --help` lists the commands, and `probcalc games` the games."
BAD_INPUT = 2
SIGNALLED = 128  # a shell adds the number of the signal to this


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in _OWN_OPTIONS and listed.starts_a_question(args):
            args = [listed.USUAL, *args]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        games = [CompletionItem(name) for name in shipped.names() if name.startswith(incomplete)]
        return [*super().shell_complete(ctx, incomplete), *games]

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(listed.COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in listed.COMMANDS:
            return loaded(cmd_name)
        if ctx.resilient_parsing:
            return None
        advice = near_miss(cmd_name, [*listed.COMMANDS, *shipped.names()]) or _WHERE_TO_LOOK
        raise ProbcalcError(f"there is no command or game {quoted(cmd_name)}.", advice=advice)


def loaded(name: str) -> click.Command:
    command: click.Command = import_module("probcalc.cli.commands").for_click(name)
    return command


class _Stopped(SystemExit):
    """A signal asked the program to end. The prompt's event loop would swallow any other kind of exception."""

    def __init__(self, number: int) -> None:
        self.number = number


_VERSION = console.printing_flag(
    "--version", help="Show the version and exit.", text=lambda _: f"probcalc {probcalc.__version__}"
)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    add_help_option=False,
    params=[_VERSION, console.help_flag("-h", "--help")],
)
@click.pass_context
def probcalc_command(ctx: click.Context) -> None:
    """Exact odds for tabletop games.

    With no command, it is `odds`.

    \b
    Examples:
      probcalc 2d6+1
      probcalc pbta
      probcalc pbta move +1
      probcalc odds pbta move stat=1 helpers=1
      probcalc odds 4d6kh3 --at-least 15
      probcalc tables --out tables
    """
    if ctx.invoked_subcommand is None:
        console.say(ctx.get_help() + "\n")


def run(arguments: list[str]) -> int:
    """Run a command, and give its exit status. One that is cut short says which files it has changed."""
    with files.recording() as written, usage.through(usage.COMMAND_LINE):
        try:
            return _invoke(arguments)
        except ProbcalcError as error:
            message, status = f"error: {error}", BAD_INPUT
        except click.ClickException as error:
            message, status = f"error: {given.from_click(error, 'See --help.')}", BAD_INPUT
        except MemoryError:
            message, status = "error: this computer ran out of memory. Ask a smaller question.", BAD_INPUT
        except (click.Abort, KeyboardInterrupt):
            message, status = "Stopped.", SIGNALLED + signal.SIGINT
        except _Stopped as stopped:
            message, status = "Stopped.", SIGNALLED + stopped.number
    console.complain(message)
    for path in written:
        console.complain(f"already changed: {path}")
    if status != BAD_INPUT and not written:
        console.complain("No file was changed.")
    return status


def _invoke(arguments: list[str]) -> int:
    if instruction := os.environ.get(_COMPLETING):
        reply = import_module("probcalc.cli.shells").reply
        console.say(reply(probcalc_command, instruction, _COMPLETING), document=True)
        return 0
    return probcalc_command.main(arguments, "probcalc", standalone_mode=False, windows_expand_args=False) or 0


def _stop(number: int, _: FrameType | None) -> None:
    raise _Stopped(number)


def _load_unswept(name: str) -> None:
    """Load a command, and only then let garbage be swept. Sweeping the imports is a fifth of a simple question."""
    loaded(name if name in listed.COMMANDS else listed.USUAL)
    gc.freeze()
    gc.enable()


def main() -> None:
    _load_unswept("".join(sys.argv[1:2]))
    for number in files.STOP_SIGNALS:
        if signal.getsignal(number) == signal.SIG_DFL:  # one that is ignored, as under nohup, stays so
            signal.signal(number, _stop)
    status = runtime.run(lambda: run(sys.argv[1:]))
    gc.freeze()  # or Python would sweep all that is left before it ends
    sys.exit(status)
