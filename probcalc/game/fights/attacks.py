"""The rolls of a fight: one for each distinct attack, whose defaults are the keys of the two fighters."""

from collections.abc import Callable
from dataclasses import fields
from typing import TypeVar, cast

from probcalc.engine.bind.binder import Binder
from probcalc.engine.bind.evaluation import Evaluation
from probcalc.engine.solve.solver import Solver
from probcalc.errors import ProbcalcError
from probcalc.exact.estimate import NoExactRoute
from probcalc.game.fights.squads import whole
from probcalc.game.model.dice_values import RolledValue
from probcalc.game.model.fights import HARM, HEALTH, NUMBER, FightRules
from probcalc.game.model.inputs import Setting
from probcalc.game.model.sheet_rules import FOE
from probcalc.game.model.subjects import ResultKind, Roll
from probcalc.game.rolls.binding import GameBinder
from probcalc.game.rolls.settings import as_setting
from probcalc.language import parser, tree
from probcalc.language.tree import Call, Dotted, Literal, Name, Node, Operation
from probcalc.records import replace

T = TypeVar("T")
Kind = tuple[tuple[str, Setting], ...]
"""All that an attack reads of the attacker, or of the target."""

BLOW = "blow"
"""The let of the chain that makes the roll."""


class Attacks:
    def __init__(self, rules: FightRules) -> None:
        self.attack, self.span = rules.attack, rules.attack.lets[HARM].span
        self.rolls: list[Roll] = []
        self._tested: dict[str, Node] = {}
        self.reshuffle = {deck: replaced(test, self._as_a_result) for deck, test in rules.reshuffle.items()}
        """The tests, as the chain reads them."""

    def _as_a_result(self, part: Node) -> Node | None:
        """A part of a test becomes a result of the roll. Only the chain knows what is `left` after the draws."""
        counts = [each for each in tree.walk(part) if isinstance(each, Call) and each.name == "left"]
        if part in counts or tree.is_constant(part):
            return part
        if counts:
            return None
        name = f"test {len(self._tested) + 1}"
        self._tested[name] = part
        return Dotted(part.span, Name(part.span, BLOW), name)

    def between(self, attacker: Kind, target: Kind) -> Call:
        """One attack, whose harm is never more than the target's Health, and so has few values."""
        values = dict((*attacker, *target))
        values |= {key + NUMBER: _number_in(x) for key, x in values.items() if key + NUMBER in self.attack.inputs}
        inputs = {
            name: replace(spec, default=values[name]) for name, spec in self.attack.inputs.items() if name in values
        }
        harm = parser.parse(f"max(0, min({HARM} // 1, {whole(values, FOE + HEALTH)}))", self.attack.place)
        return self._called(replace(self.attack, inputs=inputs, definitions={HARM: harm, **self._tested}))

    def none(self) -> Call:
        """The roll of a step in which nobody attacks."""
        nothing: dict[str, Node] = dict.fromkeys([HARM, *self._tested], Literal(self.span, 0))
        return self._called(replace(self.attack, inputs={}, lets={}, assumes=(), requires=(), definitions=nothing))

    def _called(self, roll: Roll) -> Call:
        name = f"attack {len(self.rolls) + 1}"
        self.rolls.append(replace(roll, name=name, results=dict.fromkeys(roll.definitions, ResultKind.MEAN)))
        return Call(self.span, name, ())

    def harms(self, game_binder: GameBinder, attack: Roll) -> list[int]:
        """Those that it can do. A fault in it is left for the fight to meet, which may never make this attack."""
        binder = game_binder.binder()
        try:
            harm = binder.number(game_binder.outcome(binder, attack, attack.completed({})).get(HARM), self.span)
            return [int(x) for (x,) in game_binder.solver.joint([harm]).of]
        except (ProbcalcError, NoExactRoute):
            return []


def _number_in(value: Setting) -> Setting:
    """The 3 of `d8+3`."""

    def fixed_part(node: Node) -> Node:
        if isinstance(node, Operation) and set(node.operators) <= {"+", "-"}:
            return replace(node, operands=tuple(map(fixed_part, node.operands)))
        return node if tree.is_constant(node) else Literal(node.span, 0)

    if not isinstance(value, RolledValue):
        return value if isinstance(value, int) else 0
    return as_setting(Evaluation(Binder(Solver(), None)).number(fixed_part(value.node)), value.node.span)


def replaced(part: T, new: Callable[[Node], Node | None]) -> T:
    """A tree, with each node for which `new` gives another replaced by that."""
    if isinstance(part, tuple):
        return cast(T, tuple(replaced(each, new) for each in part))
    if isinstance(part, Node) and (other := new(part)):
        return cast(T, other)
    if isinstance(part, Node | tree.Modifier | tree.Test):
        return cast(T, replace(part, **{each.name: replaced(getattr(part, each.name), new) for each in fields(part)}))
    return part
