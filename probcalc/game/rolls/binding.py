"""Bind a game's expressions: they can read its rules, and can make its rolls."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from probcalc import limits
from probcalc.engine.bind import like_dice, misreadings
from probcalc.engine.bind.binder import Binder, Depth
from probcalc.engine.bind.evaluation import Evaluation
from probcalc.engine.bind.functions import means_builtin
from probcalc.engine.bind.scope import Definition, Function, GameNames, Scope
from probcalc.engine.bind.values import Cases, Record, RuleRead, Single, Value
from probcalc.engine.solve.solver import Solver
from probcalc.engine.terms.pools import Pool
from probcalc.engine.terms.term import Term
from probcalc.errors import ProbcalcError, Span
from probcalc.game.model.dice_values import Handful, RolledValue, check_names
from probcalc.game.model.game import NO_GAME, Game, OwnFunction, OwnNames
from probcalc.game.model.inputs import Input, InputKind, Setting
from probcalc.game.model.subjects import Chain, Mechanic, Roll
from probcalc.game.rolls import with_choices
from probcalc.game.rolls.results import RollResults
from probcalc.game.rolls.settings import as_argument, as_value, read_argument
from probcalc.language import tree
from probcalc.language.tree import Call, Name, Node

Given = Mapping[str, Setting | Term]
"""The values of inputs. A term is one that is rolled, or left open."""

RULES = "rules"


def call_name(name: str) -> str:
    """A roll's name as an expression writes it."""
    return name.replace("-", "_")


class GameBinder(GameNames):
    """The rolls of one game, at one depth, sharing one solver."""

    def __init__(self, game: Game, depth: Depth = None, solver: Solver | None = None) -> None:
        self.game = game
        self.depth = depth
        self.solver = solver or Solver()
        self.by_call = {call_name(name): roll for name, roll in game.rolls.items()}
        self.is_game = game is not NO_GAME
        self._with_choices: dict[Hashable, with_choices.RollProcess] = {}

    def binder(self) -> Binder:
        return Binder(self.solver, self.depth)

    def scope(self, binder: Binder, given: Given, lets: Mapping[str, Definition]) -> Scope:
        def rule(name: str) -> Value:
            binder.note(RuleRead(name))
            return _as_value(binder, self.game.setting(name))

        known: dict[str, Value] = {RULES: Record(self.game.rules, rule)}
        named: dict[str, Definition] = dict(lets)
        if RolledValue in map(type, given.values()):
            check_names(given)
        for name, value in given.items():
            if isinstance(value, Handful):
                named[name] = _DiceInput(binder, value)
            elif isinstance(value, RolledValue):
                named[name] = value.node
            else:
                known[name] = value
        return Evaluation(binder, known, named, self)

    def throw(self, binder: Binder, roll: Roll, inputs: Given) -> RollResults:
        throw = RollResults(roll, self.scope(binder, inputs, roll.lets))
        throw.check()
        return throw

    def with_best_policy(self, roll: Roll, inputs: Given, asked: Collection[Node] = ()) -> with_choices.RollProcess:
        """A roll that holds choices, solved for its best policy."""

        def new_scope(binder: Binder, meanings: with_choices.Meanings) -> Scope:
            scope = self.scope(binder, inputs, roll.lets)
            scope.named |= meanings
            return scope

        asked = [node for node in asked if roll.aim is None or node != roll.aim.node]
        key = (roll.name, roll.aim, roll.choices, *inputs.values(), *asked)
        if key not in self._with_choices:
            if sum(len(known.policy.model.nodes) for known in self._with_choices.values()) > limits.POINTS:
                self._with_choices.clear()
            self._with_choices[key] = with_choices.RollProcess(
                self.game, roll, inputs, asked=asked, new_binder=self.binder, new_scope=new_scope
            )
        return self._with_choices[key]

    def function(self, call: Call) -> Function | None:
        if call.name in self.game.own.functions:
            return partial(self._apply, self.game.own.functions[call.name])
        roll = self.called(call)
        return partial(self._call, roll) if isinstance(roll, Roll) else None

    def is_roll(self, node: Node) -> bool:
        if isinstance(node, Call) and node.name not in self.game.own.functions:
            return isinstance(self.called(node), Roll)
        return rolls_own_dice(self.game.own, node)

    def called(self, call: Call) -> Roll | Chain | None:
        roll = self.by_call.get(call.name)
        return None if roll is None or means_builtin(call, roll.inputs) else roll

    def value(self, binder: Binder, name: str) -> Value:
        scope, own = self.scope(binder, {}, {}), self.game.own
        if name in own.dice:
            return scope.value(own.dice[name])
        if name not in binder.decks:
            binder.decks[name] = scope.value(own.decks[name])
        return binder.decks[name]

    def _apply(self, function: OwnFunction, scope: Scope, call: Call) -> Value:
        """Each argument is worked out once, so it is the same dice wherever the function reads it."""
        arguments = {name: scope.value(node) for name, node in function_arguments(function, call).items()}
        return self.scope(scope.binder, {}, {}).inner(arguments).value(function.gives)

    def _call(self, roll: Roll, scope: Scope, call: Call) -> Value:
        def made(arguments: Given) -> Value:
            return self.outcome(scope.binder, roll, roll.completed(arguments))

        return self.with_arguments(roll, scope, call, use=made)

    def outcome(self, binder: Binder, roll: Roll, inputs: Given) -> Record:
        """What a call of the roll gives."""
        if roll.choices:
            return self.with_best_policy(roll, inputs).called(binder)
        return Record([*roll.results, *roll.labels], self.throw(binder, roll, inputs).value)

    def splits(self, term: Term) -> bool:
        """Whether a rolled argument is taken one value at a time, rather than passed on whole."""
        return False

    def with_arguments(self, called: Mechanic, scope: Scope, call: Call, *, use: Callable[[Given], Value]) -> Value:
        """`use` the arguments of a call, in each case that they have."""
        inputs = called.settable()
        unrolled: dict[str, Setting] = {}
        pending = []
        for name, node in tree.arguments(call).items():
            if dice := _dice_as_given(inputs[name], scope, node) or _dice_for_each_step(called, name, scope, node):
                unrolled[name] = dice
            else:
                pending.append((inputs[name], node.span, scope.value(node)))
        has_choices = isinstance(called, Roll) and bool(called.choices)
        arguments = _Arguments(scope.binder, pending, lambda term: has_choices or self.splits(term), use)
        return arguments.gather(unrolled, 0)


class _Arguments(NamedTuple):
    """The values that a call passes, which are taken in order. One that depends on a roll may split into cases."""

    binder: Binder
    pending: Sequence[tuple[Input, Span, Value]]
    splits: Callable[[Term], bool]
    use: Callable[[Given], Value]

    def gather(self, given: Given, first: int) -> Value:
        found = dict(given)
        for place, (spec, span, value) in enumerate(self.pending[first:], first):
            if isinstance(value, (Cases, Term)) or (isinstance(value, Pool) and spec.kind is InputKind.NUMBER):
                return self.binder.each_case(value, partial(self._accept, found, place))
            found[spec.name] = as_argument(self.binder, spec, value, span=span)
        return self.use(found)

    def _accept(self, given: Given, place: int, case: Single) -> Value:
        spec, span, _ = self.pending[place]
        if isinstance(case, Pool) and spec.kind is InputKind.NUMBER:
            case = self.binder.number(case, span)
        if isinstance(case, Term) and (spec.one_of or not case.whole or self.splits(case)):
            return self.binder.each_value(case, span, partial(self._accept, given, place))
        return self.gather({**given, spec.name: as_argument(self.binder, spec, case, span=span)}, place + 1)


class _DiceInput:
    """The meaning of an input that was given dice. They are rolled when it is first read."""

    def __init__(self, binder: Binder, handful: Handful) -> None:
        self.binder = binder
        self.handful = handful

    def __call__(self) -> Value:
        return _as_value(self.binder, self.handful)


def _as_value(binder: Binder, setting: Setting) -> Value:
    for dice in setting.doubtful if isinstance(setting, Handful) else ():
        misreadings.check_sides(dice)
    return as_value(binder, setting)


def rolls_own_dice(own: OwnNames, node: Node) -> bool:
    """Whether this names one of a game's dice, or calls one of its functions that rolls any."""
    if isinstance(node, Call) and node.name in own.functions:
        gives = own.functions[node.name].gives
        return bool(like_dice.written(gives, partial(rolls_own_dice, own)))
    return isinstance(node, Name) and node.name in own.dice


def _dice_as_given(spec: Input, scope: Scope, node: Node) -> Setting | None:
    """The dice of an input that is passed on to one which takes dice. The callee rolls them, so the caller need not."""
    if not isinstance(node, Name) or spec.kind is not InputKind.DICE:
        return None
    meaning = scope.named.get(node.name)
    if not isinstance(meaning, _DiceInput) or meaning.handful.doubtful:
        return None
    scope.needed.add(node.name)
    return read_argument(spec, meaning.handful, node.span)


def _dice_for_each_step(called: Mechanic, name: str, scope: Scope, node: Node) -> Setting | None:
    """A chain rolls such an input itself, so the dice are passed on as they are written."""
    if not isinstance(called, Chain) or not called.spec(name).may_be_rolled:
        return None
    written = (scope.definition(node.name) if isinstance(node, Name) else None) or node
    if tree.has_dice(written) and not tree.names_in([written]):
        return called.inputs[name].read(written.span.written)
    return None


def function_arguments(function: OwnFunction, call: Call) -> dict[str, Node]:
    """By name, be they given in order or named."""
    found = dict(zip(function.takes, call.arguments, strict=False)) | dict(call.named)
    if len(call.arguments) + len(call.named) != len(function.takes) or found.keys() != set(function.takes):
        advice = f"Use it as in {call.name}({', '.join(function.takes)})."
        raise ProbcalcError(f"{call.name} cannot take these values.", call.span, advice=advice)
    return found
