"""`probcalc formula`"""

from probcalc.cli import output
from probcalc.options import QUESTIONS, Options

_OPTIONS, _ASK = QUESTIONS["formula"]


@output.command("GAME ROLL RESULT | EXPRESSION [NAME=VALUE]...", [*_OPTIONS, *output.OUTPUT])
def command(given: Options) -> int:
    """Derive a closed form.

    --in names a count of dice, `within` or `depth`. An expression with no --in gives its
    generating function.

    \b
    Examples:
      probcalc formula pbta move full --in helpers stat=0
      probcalc formula '(n)d6kh1' --in n
      probcalc formula 'd6!' --in depth --format latex
      probcalc formula 'd6! + d8!'
    """
    return output.answer(given, _ASK)
