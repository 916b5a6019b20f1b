"""`probcalc check`"""

from pathlib import Path

from probcalc import api, options
from probcalc.cli import output
from probcalc.errors import ProbcalcError
from probcalc.options import Options
from probcalc.report import asking

_CLAIM = options.option("claim", "Check only this claim. Can be repeated.", "NAME", multiple=True)


def _ask(given: Options, _: Path) -> object:
    if not given["words"]:
        raise ProbcalcError("name a game, as in `probcalc check pbta`.")
    game, *ranges = given["words"]
    return api.check(game, *given["claim"], rules=options.rules(given), inputs=asking.assignments(ranges, "an input"))


@output.command("GAME [NAME=VALUE]...", [_CLAIM, options.RULE, *output.OUTPUT])
def command(given: Options) -> int:
    """Are the game's claims true?

    Exits 1 unless all of them hold. NAME=VALUE replaces a claim's range.

    \b
    Examples:
      probcalc check pbta
      probcalc check pool --rule ties=fail
      probcalc check pbta --claim helpers-help stat=0..8
    """
    return output.answer(given, _ask, holds=lambda verdicts: verdicts.holds)
