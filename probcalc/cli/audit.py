"""`probcalc audit`"""

from pathlib import Path

from probcalc import api, options
from probcalc.cli import output
from probcalc.errors import ProbcalcError
from probcalc.options import Options


def _ask(given: Options, _: Path) -> object:
    if not given["words"]:
        raise ProbcalcError("name a game, as in `probcalc audit pool`.")
    return api.audit(*given["words"], rules=options.rules(given))


@output.command("GAME [ROLL]...", [options.RULE, *options.STYLE, *output.OUTPUT])
def command(given: Options) -> int:
    """Find surprises that nobody thought to claim.

    An advantage that hurts, a penalty that helps, a result that cannot happen, an input that
    changes nothing, a chain that never ends.

    \b
    Examples:
      probcalc audit pbta
      probcalc audit pool check --rule extremes=face
    """
    return output.answer(given, _ask)
