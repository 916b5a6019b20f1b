"""Run the body of a function for each total and each roll of the dice that it is given.

A pool is not listed roll by roll until that is needed. Its faces start as one class, and the body is given a `Sketch`
of its rolls. Whenever the body asks what the sketch cannot tell, the call starts again with a finer resolution. So for
10d10, which has 92,378 sorted rolls, `ROLL >= 8` takes eleven runs and `1@ROLL` takes ten.
"""

from collections.abc import Callable, Sequence
from itertools import product
from math import prod

from probcalc import limits
from probcalc.anydice_programs import remarks, values
from probcalc.anydice_programs.memory import held
from probcalc.anydice_programs.remarks import About
from probcalc.anydice_programs.tree import ParameterType
from probcalc.anydice_programs.values import EMPTY_DIE, DicePool, Resolution, TooCoarse, Value
from probcalc.exact import pools
from probcalc.exact.weights import Weights, mixture

Variables = dict[str, Value]
Step = Callable[[Variables], Value | None]
"""A statement or a block, ready to run. It gives the result, if it reaches one."""
_Cases = Sequence[tuple[Value, int]]
"""What one parameter is in turn, each with its weight."""
_RESULT_BYTES = 1_000
"""Of a result that is a small die."""


class Body:
    def __init__(self, run: Step, parameters: dict[str, ParameterType], *, cost: int) -> None:
        self.run, self.parameters, self.cost = run, parameters, cost
        self.carries_over = False
        """Whether one run may see what another has set. If so, none can be spared."""

    def called(self, given: list[Value], variables: Variables, highest_first: bool) -> Value:
        """The runs of one call share the variables, but each starts with its own parameters."""
        fixed: Variables = {}
        rolled: dict[str, DicePool] = {}
        for (name, takes), value in zip(self.parameters.items(), given, strict=True):
            if takes is ParameterType.DICE:
                fixed[name] = values.as_dice(value)
            elif takes is not ParameterType.ANYTHING and isinstance(value, DicePool):
                rolled[name] = value
            elif isinstance(value, int):
                fixed[name] = (value,) if takes is ParameterType.SEQUENCE else value
            else:
                fixed[name] = values.summed(value) if takes is ParameterType.NUMBER else value
        if rolled:
            return self._over_all_rolls(rolled, fixed, variables, highest_first)
        variables.update(fixed)
        result = self.run(variables)
        return EMPTY_DIE if result is None else result

    def _over_all_rolls(
        self, rolled: dict[str, DicePool], fixed: Variables, variables: Variables, highest_first: bool
    ) -> DicePool:
        if any(dice.is_empty for dice in rolled.values()):
            return EMPTY_DIE
        faces = {
            name: dict(sorted(dice.die.of.items(), reverse=highest_first and dice.is_pool))
            for name, dice in rolled.items()
            if self.parameters[name] is ParameterType.SEQUENCE
        }
        pools_only = [name for name in faces if rolled[name].count > 1 and not self.carries_over]
        resolutions: dict[str, Resolution | None] = {
            name: Resolution(faces[name], [list(faces[name])]) for name in pools_only
        }
        while True:
            cases: dict[str, _Cases] = {}
            for name, dice in rolled.items():
                if resolution := resolutions.get(name):
                    cases[name] = resolution.sketches(dice.count)
                elif name in faces:
                    cases[name] = pools.sorted_rolls(list(faces[name].items()), dice.count)
                else:
                    cases[name] = sorted(dice.total.of.items())
                held(cases[name], limits.bytes_of(len(cases[name]), dice.die.bits * dice.count // 2))
            try:
                return _mixed(self._results(cases, fixed, variables))
            except TooCoarse as asked:
                if asked.resolution not in resolutions.values():
                    raise  # it is that of a call further out
                resolutions = {
                    name: asked.finer if own is asked.resolution else own for name, own in resolutions.items()
                }

    def _results(self, cases: dict[str, _Cases], fixed: Variables, variables: Variables) -> dict[int | DicePool, int]:
        """Run the body in every case, and give the weight of each result. The leftmost parameter varies fastest."""
        (fastest, *slower), run = cases, self.run
        # The products of the weights are charged now, and the runs by and by, as the call may start again.
        bits = [max([weight for _, weight in each]).bit_length() // 4 for each in cases.values()]
        limits.spend_products(prod(map(len, cases.values())), bits[0], sum(bits[1:]))
        results: dict[int | DicePool, int] = {}
        for others in product(*[cases[name] for name in reversed(slower)]):
            parameters = fixed | {name: value for name, (value, _) in zip(reversed(slower), others, strict=True)}
            share = prod([weight for _, weight in others])
            limits.spend(2 + len(cases[fastest]) * self.cost)
            for value, weight in cases[fastest]:
                parameters[fastest] = value
                variables.update(parameters)
                if not isinstance(result := run(variables), int):
                    result = EMPTY_DIE if result is None else values.summed(result)
                    if isinstance(result, DicePool):
                        held(results, _RESULT_BYTES * len(results))
                results[result] = results.get(result, 0) + weight * share
            limits.reserve(len(results), share.bit_length())
        return results


def _mixed(results: dict[int | DicePool, int]) -> DicePool:
    numbers = {result: weight for result, weight in results.items() if isinstance(result, int)}
    dice = [(weight, result.total) for result, weight in results.items() if isinstance(result, DicePool)]
    parts = [(weight, total) for weight, total in dice if total.of]
    if len(parts) < len(dice) and (parts or numbers):
        remarks.note(About.ROLLS_LEFT_OUT)
    if numbers:
        parts.append((sum(numbers.values()), Weights(numbers, sum(numbers.values()))))
    return values.one_die(mixture(parts).reduced()) if parts else EMPTY_DIE
