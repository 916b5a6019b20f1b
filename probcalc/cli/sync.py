"""`probcalc sync`"""

from difflib import unified_diff

from probcalc import api
from probcalc.cli import console, output
from probcalc.errors import ProbcalcError
from probcalc.options import Options
from probcalc.phrases import counted, one_line


@output.command("FILE...", [output.CHECK, output.BUDGET])
def command(given: Options) -> int:
    """Refresh the odds inside markdown manuscripts.

    What stands between <!-- probcalc: odds pbta move stat=-1..3 --> and <!-- /probcalc --> is
    rewritten, and no other byte. Markers on lines of their own get a table, and markers in a
    sentence get one figure.

    \b
    Examples:
      probcalc sync rulebook.md
      probcalc sync rulebook.md --check
    """
    if not given["words"]:
        raise ProbcalcError("name at least one markdown file, as in `probcalc sync rulebook.md`.")
    with console.working(given["budget"]):
        markers, stale = api.sync(*given["words"], check=given["check"], budget=given["budget"])
    lines = []
    for path, line, question, old, new in stale:
        lines.append(f"{path}:{line}: {'stale' if given['check'] else 'refreshed'}: {one_line(question)}")
        if given["check"]:
            changes = list(unified_diff(old.splitlines(), new.splitlines(), n=0, lineterm=""))[2:]
            lines += [
                f"  {change[0]} {one_line(change[1:])}" for change in changes if change[0] != "@" and change[1:].strip()
            ]
    outcome = "stale. Run again without --check" if given["check"] else "refreshed"
    lines.append(f"{counted(markers, 'marker')}, {f'{len(stale)} {outcome}' if stale else 'all up to date'}.")
    console.say("".join(line + "\n" for line in lines))
    return int(bool(stale and given["check"]))
