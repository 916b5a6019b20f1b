"""One question after another, from a person or from a pipe."""

import signal
import sys
from collections.abc import Sequence

from probcalc import cli, limits, usage
from probcalc.cli import console
from probcalc.cli.console import DONE
from probcalc.cli.prompt import editor, memory, turns
from probcalc.cli.prompt.memory import Memory
from probcalc.cli.prompt.offers import FORGET, HELP, LEAVE
from probcalc.errors import ProbcalcError
from probcalc.game.file import loading
from probcalc.game.model.layout import TableLayout
from probcalc.language.pasted import canonical
from probcalc.options import commands, splitting
from probcalc.questions import overview
from probcalc.records import replace
from probcalc.render import formats
from probcalc.render.formats import text
from probcalc.render.page import Cell, Grid, Paragraph, presented
from probcalc.render.pages import overview as overview_pages
from probcalc.render.screen import Told

_INTERRUPTED = cli.SIGNALLED + signal.SIGINT
_WAYS: list[list[Cell]] = [
    ["2d6+1 >= 9", "any dice, with no quotes"],
    ["GAME", "choose a game, and see what you can ask; `games` lists them"],
    ["FILE.toml", "choose your own game, or your character"],
    ["ROLL ...", "a roll of the game, with any values"],
    ["SKILL ...", "a skill or a stat of your character, with any values"],
    ["VALUE", "ask again with one value changed, such as +2"],
    ["--OPTION", "ask again with an option, such as --explain"],
    ["name=value", "set an input or a rule until you forget it"],
    ["forget name", "or just `forget`, for all of them"],
    ["quit", "leave, as Ctrl-D does"],
]


class Talk:
    def __init__(self, now: Memory) -> None:
        self.now = now
        self.is_over = False
        self.told = Told()

    def with_a_person(self) -> int:
        console.complain("Type help for what you can ask, and quit to leave. Tab completes.")
        for line in editor.typed_lines(lambda: self.now):
            status = self.answer(line)
            if status > cli.BAD_INPUT and status != _INTERRUPTED:
                return status
            if self.is_over:
                break
            if line.strip():
                console.say("\n")
        return DONE

    def with_a_pipe(self) -> int:
        """Every line is answered, and the status is the worst of theirs. There is no prompt to show what is kept."""
        worst = DONE
        for line in sys.stdin.buffer:
            before = self.now
            worst = max(worst, self.answer(line.decode("utf-8-sig", "replace"), spaced=True))
            if self.is_over or worst > cli.BAD_INPUT:
                break
            if self.now.shown() != before.shown():
                console.complain(f"[{self.now.shown()}]")
        return worst

    def answer(self, line: str, *, spaced: bool = False) -> int:
        """Nothing is remembered of a line that fails."""
        words = splitting.words_of(line)
        if not words or words[0].startswith("#"):
            return DONE
        try:
            with loading.remembering(), usage.through(usage.COMMAND_LINE), console.having(self.told):
                return self._answer(words, spaced=spaced)
        except ProbcalcError as error:
            console.complain(f"error: {error}")
            return cli.BAD_INPUT
        except KeyboardInterrupt:
            console.complain("Stopped.")
            return _INTERRUPTED

    def _answer(self, words: Sequence[str], *, spaced: bool) -> int:
        first, *others = map(canonical, words)
        if first in (HELP, "?", "--help", "-h"):
            return _help(self.now, others)
        if first == FORGET:
            self.now = memory.forgetting(self.now, others)
            return DONE
        if first in LEAVE:
            self.is_over = True
            return DONE
        if first == "ask":
            raise ProbcalcError("you are at the prompt already.", advice="Type a game's name to change games.")
        with limits.metered():
            turn = turns.turn(self.now, words)
            if turn.chooses_game and not spaced:
                _show_guide(turn.memory)
        status = cli.run(turn.line.arguments()) if turn.line else DONE
        if status < cli.BAD_INPUT:
            self.now = turn.memory
            self.told.before |= self.told.now
            if turn.caution:
                console.complain(turn.caution)
            if turn.line and spaced:
                console.say("\n")
        return status


def _help(now: Memory, topics: Sequence[str]) -> int:
    if topics and topics[0] in commands.COMMANDS:
        return cli.run([topics[0], "--help"])
    if now.game:
        with limits.metered():
            _show_guide(now)
        console.say("\n")
    names = ", ".join(name for name in commands.COMMANDS if name != "ask")
    hint = Paragraph(f"These commands work here too: {names}. For one of them, type `help odds`.")
    console.say(text.write([Grid(["type", "for"], _WAYS), hint], console.screen()))
    return DONE


def _show_guide(now: Memory) -> None:
    """Its examples leave out what the prompt remembers."""
    found = replace(overview.ask(now.question()), opening=(), closing=())
    console.say(formats.TEXT.write(presented(overview_pages, found), TableLayout(), console.screen()))
