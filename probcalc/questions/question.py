"""A question, as every door hands it in."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import field
from fractions import Fraction
from pathlib import Path
from typing import TypeVar

from probcalc import files, limits, usage
from probcalc.errors import ProbcalcError
from probcalc.game import fights
from probcalc.game.file import loading, sources
from probcalc.game.file.loading import Reference
from probcalc.game.file.sources import Source
from probcalc.game.model.cases import THRESHOLDS, Axis, ThresholdKind, axis
from probcalc.game.model.game import Game
from probcalc.game.model.inputs import Input, InputKind
from probcalc.game.rolls.rules import with_rules
from probcalc.language.pasted import canonical
from probcalc.phrases import joined
from probcalc.records import record, replace

A = TypeVar("A")


@record()
class Question:
    """Names and values are as the person gave them. A value may be text, such as `-1..3`, or a Python object."""

    subject: Reference | Sequence[str] | None = None
    """A game, an expression, or a list of expressions."""
    roll: str | None = None
    names: Sequence[str] = ()
    """The questions about a roll or, by the command, the tables, claims or rolls. With none, all are."""
    inputs: Mapping[str, object] = field(default_factory=dict)
    rules: Mapping[str, object] = field(default_factory=dict)
    thresholds: Mapping[ThresholdKind, object] = field(default_factory=dict)
    given: str | None = None
    distribution: bool = False
    maximize: str | None = None
    minimize: str | None = None
    play: Mapping[str, str] = field(default_factory=dict)
    """For some choices, the rule that picks the option."""
    depth: object = None
    dialect: str | None = None
    sheet: Reference | None = None
    foe: Reference | None = None
    house_rules: bool = False
    to: Reference | None = None
    """The other side of a diff."""
    to_inputs: Mapping[str, object] = field(default_factory=dict)
    """The inputs that differ on that side."""
    want: Sequence[object] = ()
    """What a search is for: one figure or range, or any tests."""
    vary: Mapping[str, object] = field(default_factory=dict)
    """The values that it tries for each input or rule."""
    top: int | None = None
    """How many of the nearest settings it keeps."""
    variable: str | None = None
    """What a formula is in."""
    base: Path = Path()
    """The folder that paths are taken from."""

    def game(self) -> Game:
        if found := loading.encounter_in(self.subject, self.base):
            game = fights.reading.load(*found, house_rules=self.house_rules)
            return with_rules(replace(game, reference=str(self.subject)), self.rules)
        return loading.load(self.subject, self.base, self.rules)

    def game_as_written(self) -> Game | None:
        """As `game_if_any`, but with no rule changed."""
        return (replace(self, rules={}) if loading.is_game(self.subject) else self).game_if_any()

    def game_if_any(self) -> Game | None:
        """The game, or None for expressions, having refused the options that do not go with either."""
        if self.house_rules and not (self.has_sheets or loading.encounter_in(self.subject, self.base)):
            advice = f"Name one with {usage.option('sheet', 'FILE')}."
            raise ProbcalcError(f"{usage.flag('house_rules')} lets a character sheet through.", advice=advice)
        if loading.is_game(self.subject):
            if self.dialect:
                raise ProbcalcError(f"{usage.option('dialect')} goes with an expression, not a game.")
            return self.game()
        if self.roll is not None:
            raise loading.no_game(self.subject)
        if self.is_steered:
            raise ProbcalcError(f"{listed_options('maximize', 'minimize', 'play')} go with a game's choices.")
        if self.rules or self.has_sheets:
            advice = "Give an expression's names as name=value."
            raise ProbcalcError(f"{listed_options('rule', 'sheet', 'foe')} go with a game.", advice=advice)
        return None

    @property
    def is_steered(self) -> bool:
        return bool(self.play) or self.maximize is not None or self.minimize is not None

    @property
    def has_sheets(self) -> bool:
        return bool(self.sheet or self.foe)

    @property
    def expressions(self) -> Sequence[object]:
        return self.subject if isinstance(self.subject, list | tuple) else [self.subject]

    def threshold_axes(self) -> list[Axis]:
        if not self.thresholds:
            return []
        if len(self.thresholds) > 1 or self.distribution:
            cause = f"give only one of {listed_options(*ThresholdKind, 'distribution')}."
            raise ProbcalcError(cause, advice="For a range, type a test, such as '5 <= 2d6 <= 9'.")
        ((bound, given),) = self.thresholds.items()
        option = usage.option(bound)
        values = Input(option, InputKind.ANY).values(given)
        if not all(isinstance(value, int | Fraction) for value in values):
            raise ProbcalcError(f"{option} takes a number.", advice="To compare two rolls, type '2d6 >= d12'.")
        return [axis(THRESHOLDS[bound], values)]

    def canonical_inputs(self) -> dict[str, object]:
        return {canonical(str(name)): value for name, value in self.inputs.items()}

    def source_of(self, sheet: Reference | None) -> Source:
        return sheet if isinstance(sheet, Source) else sources.source_at(self.base / files.path_of(sheet))


def listed_options(*names: str) -> str:
    return joined([usage.option(name) for name in names], "and")


def each_alone(names: Iterable[str], answer: Callable[[str], A]) -> tuple[dict[str, A], dict[str, ProbcalcError]]:
    """Answer each name from its own share of the budget, so that a hard one costs only itself. Keep the errors too."""
    answers, failed = {}, {}
    for name in dict.fromkeys(names):
        try:
            with limits.own_share():
                answers[name] = answer(name)
        except ProbcalcError as error:
            error.__context__ = None  # like the traceback, it holds all the work that was given up
            failed[name] = error.with_traceback(None)
    return answers, failed
