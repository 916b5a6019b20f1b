"""What a search varies, and its settings in order of nearness to today's.

A setting is nearer if it changes fewer dials; then if it moves them fewer steps in all; then if its values were
typed earlier, the first dial counting most.
"""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from heapq import heappop, heappush

from probcalc import usage
from probcalc.answers.tune import Dial, TunedRow, Varies
from probcalc.errors import ProbcalcError
from probcalc.game.model.cases import THRESHOLDS, in_full
from probcalc.game.model.game import Game
from probcalc.game.model.inputs import Input, InputKind, Setting
from probcalc.game.model.sheet_rules import FOE
from probcalc.game.rolls.rules import with_rules
from probcalc.language.pasted import canonical
from probcalc.phrases import quoted, suggestion
from probcalc.questions.question import Question
from probcalc.records import record, replace


@record(eq=False)
class Position:
    """One value for each dial."""

    of: Mapping[Dial, Setting]

    def typed(self, sets: Varies) -> dict[str, str]:
        """A setting is asked as it is printed, so that pasting it gives the same answer."""
        return {dial.name: dial.spec.typed(value) for dial, value in self.of.items() if dial.sets is sets}

    def applied(self, game: Game) -> Game:
        return with_rules(game, {**game.changes, **self.typed(Varies.RULE)})

    @property
    def changes(self) -> int:
        return sum(value != dial.today for dial, value in self.of.items())

    @property
    def options(self) -> str:
        shell = usage.COMMAND_LINE
        words = [f"{name}={shlex.quote(value)}" for name, value in self.typed(Varies.INPUT).items()]
        words += [shell.option(name, value) for name, value in self.typed(Varies.THRESHOLD).items()]
        words += [shell.setting("rule", name, shlex.quote(value)) for name, value in self.typed(Varies.RULE).items()]
        return " ".join(words)


def row_for(position: Position, game: Game, question: Question, *, meets: bool) -> TunedRow:
    """With no figures yet. `game` has the rules of this setting."""
    rules = [*position.typed(Varies.RULE), *map(canonical, question.rules)]
    return TunedRow(
        tuple(position.of.values()),
        position.options,
        changes=position.changes,
        meets=meets,
        ruled={name: game.setting(name) for name in rules},
    )


def read(question: Question, game: Game, inputs: Mapping[str, Input] | None) -> tuple[Dial, ...]:
    """`game` has today's rules. With no `inputs` there is no roll, and only rules can be varied."""
    if not question.vary:
        raise ProbcalcError("say what may change.", advice=f"Name it and its values, as in {_example(game, inputs)}.")
    dials: dict[tuple[Varies, str], Dial] = {}
    for typed, given in question.vary.items():
        dial = _dial(canonical(typed), given, question, game=game, inputs=inputs)
        if dials.setdefault((dial.sets, dial.name), dial) is not dial:
            raise ProbcalcError(f"{dial.name} is given twice.", advice="Give it once, with commas between its values.")
    return tuple(dials.values())


def _example(game: Game, inputs: Mapping[str, Input] | None) -> str:
    return usage.varied(next(iter(inputs or game.rules), "n"), "VALUES")


def _dial(name: str, given: object, question: Question, *, game: Game, inputs: Mapping[str, Input] | None) -> Dial:
    """An input wins over a rule of its name, and both over a threshold."""
    picks = game.sheet.picks if game.sheet and question.has_sheets else ()
    if inputs is not None and name.removeprefix(FOE) in picks:
        spec = _pick(name, given, inputs)
        return Dial(Varies.INPUT, spec, spec.values(given), _stated(spec, question.canonical_inputs().get(name)))
    if inputs is not None and name in inputs:
        spec, stated = inputs[name], question.canonical_inputs().get(name)
        return Dial(Varies.INPUT, spec, spec.values(given), spec.default if stated is None else spec.read(stated))
    rules = {**{in_full(rule): rule for rule in game.rules}, **{rule: rule for rule in game.rules}}
    if name in rules:
        spec = game.rules[rules[name]]
        return Dial(Varies.RULE, spec, spec.values(given), game.setting(spec.name))
    if inputs is not None and name.replace("-", "_") in THRESHOLDS:
        spec = THRESHOLDS[name.replace("-", "_")]
        stated = {bound.value: value for bound, value in question.thresholds.items()}.get(spec.name)
        return Dial(Varies.THRESHOLD, spec, spec.values(given), _stated(spec, stated))
    if inputs is None and any(name in roll.inputs for roll in game.rolls.values()):
        advice = "With no roll, only rules can be varied. Name a roll and a result."
        raise ProbcalcError(f"{name} is an input, and not a rule of {game.name}.", advice=advice)
    known = [*(inputs or ()), *game.rules]
    raise ProbcalcError(f"there is no {quoted(name)} to vary.", advice=suggestion(name, known))


def _pick(name: str, given: object, inputs: Mapping[str, Input]) -> Input:
    """Its values name entries of a sheet, unless an input of that name takes them as they are."""
    if name in inputs and isinstance(given, str) and any(map(str.isdigit, given)):
        return inputs[name]
    return Input(name, InputKind.WORD)


def _stated(spec: Input, given: object) -> Setting | None:
    with suppress(ProbcalcError):
        return None if given is None else spec.read(given)
    return None


def from_sheets(dials: Sequence[Dial], rows: Sequence[Mapping[str, Setting]]) -> tuple[Dial, ...]:
    """Today's value of an input is the one that a character has, if all these settings of theirs agree on it."""

    def today(dial: Dial) -> Setting | None:
        if dial.sets is not Varies.INPUT or dial.spec.default is None:
            return dial.today
        values = {row.get(dial.name) for row in rows}
        return values.pop() if len(values) == 1 else None

    return tuple(replace(dial, today=today(dial)) for dial in dials)


def _steps(dial: Dial, value: Setting) -> int | Fraction:
    """Numbers are as far apart as they differ, and dice as their places in a game's list. Other values are 1 apart."""
    if dial.today is None or value == dial.today:
        return 0
    if isinstance(value, int | Fraction) and isinstance(dial.today, int | Fraction):
        return abs(Fraction(value - dial.today))
    if dial.spec.kind is InputKind.DICE and dial.spec.one_of:
        scale = list(dial.spec.one_of)
        return abs(scale.index(value) - scale.index(dial.today))
    return 1


def nearest_first(dials: Sequence[Dial]) -> Iterator[Position]:
    """One at a time, since there may be far more than can be tried. Each is one dial's next value from an earlier."""
    ladders = [
        sorted((value != dial.today, _steps(dial, value), place) for place, value in enumerate(dial.values))
        for dial in dials
    ]

    def entry(rungs: tuple[int, ...]) -> tuple[int, int | Fraction, tuple[int, ...], tuple[int, ...]]:
        changed, steps, places = zip(*(ladder[rung] for ladder, rung in zip(ladders, rungs, strict=True)), strict=True)
        return sum(changed), sum(steps), places, rungs

    waiting = [entry((0,) * len(dials))]
    while waiting:
        _, _, places, rungs = heappop(waiting)
        yield Position({dial: dial.values[place] for dial, place in zip(dials, places, strict=True)})
        # Only the last dial that has moved, or a later one, moves on. So each setting is reached in one way.
        last_moved = max((at for at, rung in enumerate(rungs) if rung), default=0)
        for at in range(last_moved, len(dials)):
            if rungs[at] + 1 < len(ladders[at]):
                heappush(waiting, entry((*rungs[:at], rungs[at] + 1, *rungs[at + 1 :])))
