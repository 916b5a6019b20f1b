"""`probcalc sheet`"""

from pathlib import Path

from probcalc import api, files, options
from probcalc.cli import console, output
from probcalc.errors import ProbcalcError
from probcalc.options import QUESTIONS, Options

_OPTIONS, _ASK = QUESTIONS["sheet"]
_STARTER = options.option("starter", "Print a sheet to start from, for this game.", "GAME")


@output.command("FILE", [*_OPTIONS, _STARTER, *output.OUTPUT])
def command(given: Options) -> int:
    """Check a character sheet, and print its odds card.

    \b
    Examples:
      probcalc sheet --starter pool --out hero.toml
      probcalc sheet hero.toml
      probcalc sheet hero.toml --format markdown
      probcalc odds pool check skill=stealth --sheet hero.toml
    """
    if not given["starter"]:
        return output.answer(given, _ASK)
    if any(value for name, value in given.items() if name not in ("starter", "out", "budget")):
        raise ProbcalcError("--starter takes only a game. To save the sheet, add --out FILE.")
    text = api.starter_sheet(given["starter"])
    if not given["out"]:
        console.say(text, document=True)
        return 0
    if files.exists(Path(given["out"])):
        raise ProbcalcError(f"{given['out']} exists, and may hold a character. Choose another name.")
    return output.deliver({Path(given["out"]): text.encode()}, check=False)
