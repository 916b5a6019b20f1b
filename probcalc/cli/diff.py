"""`probcalc diff`"""

from probcalc.cli import output
from probcalc.options import QUESTIONS, Options

_OPTIONS, _ASK = QUESTIONS["diff"]


@output.command("GAME [ROLL [RESULT]...] | EXPRESSION [NAME=VALUE]...", [*_OPTIONS, output.PLOT, *output.OUTPUT])
def command(given: Options) -> int:
    """What a change of rules does to the odds.

    Compares a game with a variant, given by --rule or --to, or one expression with another.
    With no ROLL it covers all the game's tables and claims.

    \b
    Examples:
      probcalc diff pbta --rule full_at=11
      probcalc diff pool check upgrades=0..2 --rule ties=fail
      probcalc diff 2d6 --to d12
    """
    return output.answer(given, _ASK)
