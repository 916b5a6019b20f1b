"""The one list of commands: what each takes, its help, and the question that it asks."""

import re
from collections.abc import Callable, Sequence

from probcalc.answers import Answer
from probcalc.errors import ProbcalcError
from probcalc.game.file import loading, shipped
from probcalc.language.parser import is_program
from probcalc.language.pasted import canonical
from probcalc.language.scanner import is_name
from probcalc.options import splitting
from probcalc.options.declared import (
    AIMS,
    CLAIM,
    DEPTH,
    DICE,
    DISTRIBUTION,
    EXACT,
    EXPLODE_DEPTH,
    HOUSE_RULES,
    RULE,
    SEARCH,
    SHAPE,
    SHEETS,
    STYLE,
    TABLE,
    THRESHOLDS,
    TO,
    VARIABLE,
    Options,
)
from probcalc.options.given import Given
from probcalc.questions import anydice, audit, best, check, diff, formula, games, odds, sheet, tables, tune
from probcalc.records import record, replace


def _no_question(_: Given) -> Answer:
    raise ProbcalcError("this command runs only in a terminal.")


@record(eq=False)
class Command:
    usage: str
    """The prompt and completion read from this whether the command takes a GAME, a ROLL and NAME=VALUE."""
    help: str
    options: Options = ()
    """These ask and shape, so every front end takes them. The command line adds those that write files."""
    ask: Callable[[Given], Answer] = _no_question
    in_markers: bool = False
    can_fail: bool = False
    """Whether an answer that is false makes the exit status 1."""


USUAL = "odds"
_OF_ODDS: Options = [RULE, DEPTH, *DICE, DISTRIBUTION, *AIMS, *SHEETS, *STYLE, *SHAPE]
COMMANDS = {
    "odds": Command(
        "GAME ROLL [QUESTION]... | EXPRESSION... [NAME=VALUE]...",
        """The chances of a game's roll, or of any dice.

        GAME is a shipped game or a .toml file. A QUESTION is a result, or any test or number
        that is made of the roll's names. A value may be a range, -1..3, or a list, 6,heroic:
        each combination is then a row. A bare value, such as +1, d8 or moderate, goes to the
        first input that takes it. GAME alone shows what can be asked. An encounter's file needs no ROLL.

        \b
        Examples:
          probcalc odds pbta
          probcalc odds pbta move +1 helpers=1
          probcalc odds pbta move full stat=-1..3 helpers=0..2 --across helpers
          probcalc odds pool check stat=d8 upgrades=1 difficulty=heroic
          probcalc odds pool check 'crit and failure' difficulty=heroic
          probcalc odds pool check success --given fumble upgrades=1
          probcalc odds pbta move total --distribution
          probcalc odds 4d6kh3 --at-least 15
          probcalc odds 'd6! + d8! >= 10'
          probcalc odds 2d6 d12
        """,
        options=_OF_ODDS,
        ask=lambda given: odds.ask(given.about_a_roll()),
        in_markers=True,
    ),
    "ask": Command(
        "[GAME] [NAME=VALUE]...",
        """A prompt for one question after another.

        It remembers the game, the sheet and what you set. Nothing needs quotes, and Tab
        completes. It also reads questions from a pipe, one on each line.

        \b
        Examples:
          probcalc ask
          probcalc ask pbta
          probcalc ask pool injury=1
        """,
        options=[*SHEETS, RULE],
    ),
    "best": Command(
        "GAME ROLL [NAME=VALUE]...",
        """The best play of a roll or a chain that holds choices.

        It says what to choose when, and what that gains over the habit. Give the state, or what
        you have seen, as NAME=VALUE to learn what to do now and what each option is worth.

        \b
        Examples:
          probcalc best pool session upgrades=1
          probcalc best pool session upgrades=1 left=1 to_go=3 task=8
          probcalc best pool session --maximize 'passed >= 3'
        """,
        options=[RULE, DEPTH, *AIMS, *SHEETS, *STYLE],
        ask=lambda given: best.ask(given.about_a_roll()),
        in_markers=True,
    ),
    "games": Command(
        "[GAME]",
        """List the games, or show one game's rolls and rules.

        Given a .toml file, it checks the whole file first.

        \b
        Examples:
          probcalc games
          probcalc games pool
          probcalc games --starter --out my-game.toml
          probcalc games --starter pool --out ambush.toml
        """,
        options=[RULE],
        ask=lambda given: games.ask(given.about_games()),
    ),
    "tables": Command(
        "[GAME]...",
        """A game's tables, ready for a rulebook.

        With no GAME, those of the core games. The format is markdown unless you say otherwise.
        --out also draws the charts that a game declares.
        --check without --out looks in the folder `tables`.

        \b
        Examples:
          probcalc tables pbta
          probcalc tables --out tables
          probcalc tables --out tables --check
          probcalc tables pbta --table moves --rule full_at=11 --exact
        """,
        options=[TABLE, RULE, DEPTH, *STYLE, *SHAPE],
        ask=lambda given: tables.ask(given.about_tables()),
    ),
    "sheet": Command(
        "FILE",
        """Check a character sheet, and print its odds card.

        \b
        Examples:
          probcalc sheet --starter pool --out hero.toml
          probcalc sheet hero.toml
          probcalc sheet hero.toml --format markdown
          probcalc stealth heroic --sheet hero.toml
        """,
        options=[HOUSE_RULES, RULE, DEPTH, *STYLE],
        ask=lambda given: sheet.ask(given.about_a_sheet()),
        in_markers=True,
    ),
    "diff": Command(
        "GAME [ROLL [QUESTION]...] | SHEET | EXPRESSION [NAME=VALUE]...",
        """What a change of rules does to the odds.

        Compares a game with a variant, given by --rule or --to, or one expression or character
        with another. With no ROLL it gives a verdict on every result and claim. After a ROLL,
        --to NAME=VALUE changes an input. A list or a range gives one comparison for each value.

        \b
        Examples:
          probcalc diff pbta --rule full_at=11
          probcalc diff pool check upgrades=0..2 --rule ties=fail
          probcalc diff pool check success --to heroic=1
          probcalc diff move miss --sheet hero.toml --to stat=stat+1
          probcalc diff pbta move full --rule full_at=9,11
          probcalc diff 2d6 --to d12
        """,
        options=[TO, *_OF_ODDS],
        ask=lambda given: diff.ask(given.about_a_roll()),
        in_markers=True,
    ),
    "tune": Command(
        "GAME [ROLL QUESTION] | EXPRESSION [NAME=VALUE]...",
        """Which rules or inputs give the odds that you want?

        Tries every combination of what you --vary, and lists the nearest first. With no ROLL it
        looks for rules under which the game's claims, and any --want tests, all hold. Exits 1 if
        nothing meets a range or the tests.

        \b
        Examples:
          probcalc tune pool check success upgrades=1 --want 65% --vary difficulty=1..20
          probcalc tune pbta move full stat=1 --want 30%..45% --vary full_at=8..12
          probcalc tune '(n)d6 + k' --want 12 --vary n=1..4 --vary k=0..3
          probcalc tune pbta --claim best-stat --vary partial_at=6..8 --vary full_at=9..11
        """,
        options=[*SEARCH, CLAIM, RULE, DEPTH, *DICE, *AIMS, *SHEETS, *STYLE],
        ask=lambda given: tune.ask(given.about_a_search()),
        can_fail=True,
        in_markers=True,
    ),
    "check": Command(
        "GAME [NAME=VALUE]...",
        """Are the game's claims true?

        Exits 1 unless all of them hold. NAME=VALUE replaces a claim's range.

        \b
        Examples:
          probcalc check pbta
          probcalc check pool --rule ties=fail
          probcalc check pbta --claim helpers-help stat=0..8
        """,
        options=[CLAIM, RULE, EXACT],
        ask=lambda given: check.ask(given.about_claims()),
        can_fail=True,
    ),
    "audit": Command(
        "GAME [ROLL]...",
        """Find surprises that nobody thought to claim.

        An advantage that hurts, a penalty that helps, a result that cannot happen, an input that
        changes nothing, a chain that never ends.

        \b
        Examples:
          probcalc audit pbta
          probcalc audit pool check --rule extremes=face
        """,
        options=[RULE, *STYLE],
        ask=lambda given: audit.ask(given.about_rolls()),
    ),
    "formula": Command(
        "GAME ROLL QUESTION | EXPRESSION [NAME=VALUE]...",
        """Derive a formula in one input.

        --in names a whole-number input, a die's size, `within` or `depth`, and NAME=RANGE narrows it.
        An expression with no --in gives its generating function.

        \b
        Examples:
          probcalc formula pbta move full --in helpers stat=0
          probcalc formula pool check success --in difficulty
          probcalc formula '(n)d6kh1' --in n
          probcalc formula 'd6!' --in depth --format latex
          probcalc formula 'd6! + d8!'
        """,
        options=[VARIABLE, RULE, DEPTH, *DICE, *AIMS, *STYLE],
        ask=lambda given: formula.ask(given.about_a_roll()),
        in_markers=True,
    ),
    "sync": Command(
        "FILE...",
        """Refresh the odds inside markdown manuscripts.

        What stands between <!-- probcalc: odds pbta move stat=-1..3 --> and <!-- /probcalc --> is
        rewritten, and no other byte. Markers on lines of their own get a table, and markers in a
        sentence get one figure.

        \b
        Examples:
          probcalc sync rulebook.md
          probcalc sync "*.md" --check
        """,
    ),
    "anydice": Command(
        "FILE | - | PROGRAM",
        """Run an AnyDice program, exactly.

        Its outputs stand side by side. With -, it is read from standard input. The note says
        where explosions or calls were cut short, and where anydice.com would differ.

        \b
        Examples:
          probcalc anydice 'output [highest 3 of 4d6]'
          probcalc anydice 'output 2d6 named "two" output d12 named "one"'
          probcalc anydice 'output [explode d6]' --depth 5 --at-least 10
        """,
        options=[EXPLODE_DEPTH, *THRESHOLDS, *STYLE, *SHAPE],
        ask=lambda given: anydice.ask(given.about_a_program()),
        in_markers=True,
    ),
    "serve": Command(
        "[FILE]...",
        """Open the page in your browser, answered by this computer.

        Each FILE is a game or a character sheet. Save it in your own editor, and the page
        follows. Only this computer can reach the page. Ctrl-C ends it.

        \b
        Examples:
          probcalc serve
          probcalc serve my-game.toml
        """,
    ),
    "site": Command(
        "[GAME]...",
        """Write the page as static files, for any web host.

        Visitors get a calculator for the games that you name, or for all the shipped ones. It
        runs in their browser, and works offline after the first visit. The first time, this
        downloads 19 MB.

        \b
        Examples:
          probcalc site --out site
          probcalc site my-game.toml --out site
        """,
    ),
}


def _one_table(given: Given) -> Answer:
    names = [*given.words[1:], *given[TABLE]]
    if not given.words or len(names) != 1:
        raise ProbcalcError("name a game and one of its tables, as in `table pbta moves`.")
    (table,) = tables.ask(given.about(given.words[0], names)).values()
    return table


QUESTIONS = {name: command for name, command in COMMANDS.items() if command.ask is not _no_question}
"""The page and markers take these. They can also ask for a single `table`."""
QUESTIONS["table"] = replace(COMMANDS["tables"], ask=_one_table, in_markers=True)


_BEST_OF = r"best (?:\w+ ){0,2}(?:of|from|in) (?!.*--sheet)"
"""As in `best 2 of 4d6`, which does not ask for best play."""


def starts_a_question(words: Sequence[str]) -> bool:
    """Whether they are for `odds`. A first word that is no game, phrase, roll of a sheet or name is a slip."""
    first, *others = words
    if first in QUESTIONS or first in COMMANDS:
        return bool(re.match(_BEST_OF, " ".join(words), re.IGNORECASE)) and not loading.is_game(others[0])
    if shipped.name_in(first) or is_program(" ".join(words)) or (first and not is_name(canonical(first))):
        return True
    is_named = any(word.partition("=")[0].lstrip("-–—") in ("sheet", "foe", first) for word in others)
    return is_named or splitting.is_phrase(words)
