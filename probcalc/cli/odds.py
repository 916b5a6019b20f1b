"""`probcalc odds`"""

from probcalc.cli import output
from probcalc.options import QUESTIONS, Options

_OPTIONS, _ASK = QUESTIONS["odds"]


@output.command("GAME ROLL [RESULT]... | EXPRESSION... [NAME=VALUE]...", [*_OPTIONS, output.PLOT, *output.OUTPUT])
def command(given: Options) -> int:
    """The chances of a game's roll, or of any dice.

    GAME is a shipped game or a .toml file. A value may be a range, -1..3, or a list, 6,heroic:
    each combination is then a row.

    \b
    Examples:
      probcalc odds pbta move stat=1 helpers=1
      probcalc odds pbta move full stat=-1..3 helpers=0..2 --across helpers
      probcalc odds pool check stat=d8 upgrades=1 difficulty=heroic
      probcalc odds 4d6kh3 --at-least 15
      probcalc odds 'd6! + d8! >= 10'
      probcalc odds 2d6 d12
    """
    return output.answer(given, _ASK)
