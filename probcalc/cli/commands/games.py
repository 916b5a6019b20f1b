"""Run `probcalc games` in a terminal."""

from probcalc.cli import console, output
from probcalc.errors import ProbcalcError
from probcalc.game import fights
from probcalc.game.file import loading, shipped
from probcalc.options import declared
from probcalc.options.given import Given
from probcalc.questions.games import ask
from probcalc.records import replace

_STARTER = declared.flag("starter", "Print a game file to start from. With a GAME, print an encounter for it.")


OPTIONS: declared.Options = [_STARTER, *declared.OUTPUT]


def run(given: Given) -> int:
    if given[_STARTER]:
        if given.words[1:] or not replace(given, words=()).has_only(_STARTER, declared.OUT, declared.BUDGET):
            raise ProbcalcError("--starter takes nothing more than a game.", advice="To save the file, add --out FILE.")
        if given.words:
            with console.working(given[declared.BUDGET]):
                text = fights.reading.starter(loading.load(given.words[0]))
            return output.starter(text, given, holding="an encounter")
        return output.starter(shipped.starter(), given, holding="a game")
    return output.answer(given, lambda given: ask(given.about_games()))
