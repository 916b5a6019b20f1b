"""`probcalc games`"""

from pathlib import Path

from probcalc import api, options
from probcalc.cli import output
from probcalc.errors import ProbcalcError
from probcalc.options import Options


def _ask(given: Options, _: Path) -> object:
    if len(given["words"]) > 1 or (given["rule"] and not given["words"]):
        raise ProbcalcError("name one game, as in `probcalc games pbta`, or give nothing more to list them all.")
    return api.games(*given["words"], rules=options.rules(given))


@output.command("[GAME]", [options.RULE, *output.OUTPUT])
def command(given: Options) -> int:
    """List the games, or show one game's rolls and rules.

    Given a .toml file, it checks the whole file first.

    \b
    Examples:
      probcalc games
      probcalc games pool
    """
    return output.answer(given, _ask)
