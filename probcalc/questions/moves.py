"""Search for the inputs at which a change moves the results of one roll or chain."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, takewhile
from math import inf
from random import Random

from probcalc import limits
from probcalc.answers.edits import Example
from probcalc.errors import LimitError, ProbcalcError
from probcalc.exact.estimate import Estimate, Figure
from probcalc.game.comparing.proofs import Prover
from probcalc.game.model.cases import DEPTH, WITHIN, case_of
from probcalc.game.model.inputs import Setting
from probcalc.game.model.subjects import STEPS, Chain, Query
from probcalc.questions.asker import Asker

Inputs = Mapping[str, Setting]

_NEAR_WORK, _FAR_WORK, _IMPROVING_WORK = 1_000_000, 2_500_000, 500_000
_RUNAWAY_WORK = 50_000
_MOST_SCATTERED = 300
_REACH = 8
"""How far from 0 each number of a roll is tried. A chain costs too much for that."""
_ROUND_STEPS = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200)
_USUAL_STEPS = 5
_USUAL_VALUES = 2
"""A chain climbs through only so many values of an input: at its extremes, a mean says nothing of a real game."""
_VISIBLE = Fraction(1, 1000)


class Search:
    """Asks both sides the same questions, in an order that is the same on every machine."""

    def __init__(self, prover: Prover, results: Iterable[str]) -> None:
        self.prover = prover
        self.moves: dict[str, list[Example]] = {result: [] for result in results}
        """Those found for each result. A result that is known to be the same is taken out."""
        self.answered = 0
        self.trouble = ""
        """Why the first case that had no answer had none."""
        self._is_chain = all(isinstance(side, Chain) for side in prover.sides)
        self._askers = [Asker(game, prover.solver) for game in prover.games]
        self._values: dict[str, list[Setting]] = {}
        """For each input that matters, the values to try, with the plainest first."""
        self._typical = {x.name: x.typical for x in prover.inputs if x.typical is not None}
        self._required = {x.name: self._typical[x.name] for x in prover.inputs if not x.allows(None)}
        self._tried: set[frozenset[tuple[str, Setting]]] = set()
        self._has_ended = False
        """Whether both sides have had an answer with no `within`."""
        self._runaways: set[frozenset[tuple[str, Setting]]] = set()
        self._put_off: list[Inputs] | None = []
        """The runaways within some steps. None once the search has come to need those."""
        self._dearest = 0
        """The most work that an answer has taken."""
        self._written_off = 0
        """The work of the first case that passed a limit, where others had not. It does not shorten the search."""

    @property
    def unmoved(self) -> list[str]:
        return [result for result, examples in self.moves.items() if not examples]

    @property
    def _case_work(self) -> int:
        """Once a case has run away, as when an edit lets a state grow for ever, others like it are stopped sooner."""
        return min(_FAR_WORK, _RUNAWAY_WORK + 2 * self._dearest) if self._written_off else _FAR_WORK

    def look_near(self, hints: Iterable[Inputs] = ()) -> None:
        """Try a typical case, the hints, those to which a failed proof points, and each input's plainest value."""
        more = () if self._is_chain else range(-_REACH, _REACH + 1)
        self._values = {x.name: x.worth_trying([*edges, *more]) for x, edges in self.prover.read_by(list(self.moves))}
        self._try_all([self._typical], _NEAR_WORK)
        if self.unmoved:
            self._try_while_unmoved([self._typical | self._own_part(hint) for hint in hints], _NEAR_WORK)
        if self.unmoved:
            leads = [self._typical | lead for result in self.moves for lead in self.prover.leads(result)]
            self._try_while_unmoved([*leads, *self._around(self._typical, most=1)], _NEAR_WORK)

    def look_far(self) -> None:
        self._try_while_unmoved(self._scattered(), _FAR_WORK)
        if self._put_off and set(self.unmoved) - {STEPS}:
            cases, self._put_off = self._put_off, None
            self._try_while_unmoved(cases, _NEAR_WORK)

    def improve(self) -> None:
        """Look for plainer examples, for larger moves, and for moves the other way."""
        self._try_all(self._plainer(), _IMPROVING_WORK)
        self._try_all(self._climbing(), _IMPROVING_WORK)

    def plainest(self, examples: Iterable[Example]) -> Example:
        """The one that names the fewest and the most usual inputs, among those that show when they are rounded."""

        def rank(example: Example) -> tuple[bool, bool, int, int]:
            usual = [
                (self._values.get(name, []), value) for name, value in example.inputs.items() if name != WITHIN.name
            ]
            places = [values.index(value) if value in values else len(values) for values, value in usual]
            return isinstance(example.after, Estimate), size(example) < _VISIBLE, len(places), sum(places)

        return min(examples, key=rank)

    def _own_part(self, hint: Inputs) -> dict[str, Setting]:
        """Those of another roll's inputs that this one takes under the same name."""
        return {x.name: hint[x.name] for x in self.prover.inputs if x.name in hint and x.allows(hint[x.name])}

    def _around(self, centre: Inputs, most: int | None = None) -> Iterator[Inputs]:
        """The cases that differ from this in one input, with the plainest value of each first."""
        for rank in range(most or max(map(len, self._values.values()), default=0)):
            yield from ({**centre, name: own[rank]} for name, own in self._values.items() if rank < len(own))

    def _scattered(self) -> Iterator[Inputs]:
        """Every input moved alone and, in turn with those, several moved at once, most often to plain values."""
        order, alone = Random(0), chain(self._around(self._typical), [{}])
        for turn in range(_MOST_SCATTERED):
            share = order.random()
            moved = {name: own for name, own in self._values.items() if own and order.random() < share}
            case = self._typical | {name: own[int(len(own) * order.random() ** 2)] for name, own in moved.items()}
            if self._is_chain and turn % 4 == 3:
                case[WITHIN.name] = _ROUND_STEPS[int(_USUAL_STEPS * order.random())]
            yield case
            yield from islice(alone, 1)

    def _plainer(self) -> Iterator[Inputs]:
        for examples in [examples for examples in self.moves.values() if examples]:
            for name in list(self.plainest(examples).inputs):
                yield {other: value for other, value in self.plainest(examples).inputs.items() if other != name}

    def _climbing(self) -> Iterator[Inputs]:
        """All around each result's plainest move and its largest, until no larger one turns up."""
        climbed: list[Inputs] = []
        while True:
            moved = [found for result, found in self.moves.items() if found and not (result == STEPS and climbed)]
            tops = [top.inputs for examples in moved for top in (self.plainest(examples), largest(examples))]
            centres = list(map(_unlimited, tops))
            centre = next((inputs for inputs in centres if inputs not in climbed), None)
            if centre is None:
                return
            climbed.append(centre)
            yield from self._around(centre, most=_USUAL_VALUES if self._is_chain else None)

    def _try_while_unmoved(self, cases: Iterable[Inputs], work: int) -> None:
        self._try_all(takewhile(lambda _: self.unmoved, cases), work)

    def _try_all(self, cases: Iterable[Inputs], work: int) -> None:
        """No case is started once so much work is done."""
        stop = limits.spent() - self._written_off + limits.scaled(work)
        with suppress(LimitError):
            for case in takewhile(lambda _: limits.spent() - self._written_off <= stop, cases):
                self._try({**self._required, **case})

    def _try(self, inputs: Inputs) -> None:
        """A chain that is sure to come to an end, or never to, is tried again within some steps."""
        if self._puts_off(inputs) or frozenset(inputs.items()) in self._tried:
            return
        self._tried.add(frozenset(inputs.items()))
        before, after = self._both_sides(inputs)
        self.answered += bool(before and after)
        self._has_ended |= bool(before and after) and WITHIN.name not in inputs
        ordered = {name: inputs[name] for name in self.prover.sides[0].inputs if name in inputs}
        examples = {result: Example(ordered, before[result], after[result]) for result in before if result in after}
        moved = {result for result, example in examples.items() if direction(example)}
        is_the_only_case = not any(side.inputs for side in self.prover.sides)
        for result, example in examples.items():
            if result in moved:
                self.moves[result].append(example)
            elif is_the_only_case and isinstance(example.after, Fraction) and example.before == example.after:
                del self.moves[result]
        foregone = [before.get(result, 0) in (0, 1) for result in self.moves.keys() - {*moved, STEPS}]
        if self._is_chain and WITHIN.name not in inputs and (moved or self.unmoved) and any(foregone):
            self._try({**inputs, WITHIN.name: _round_steps(before.get(STEPS), after.get(STEPS))})
        elif WITHIN.name in inputs and moved and STEPS in self.unmoved:
            self._try(_unlimited(inputs))

    def _puts_off(self, inputs: Inputs) -> bool:
        """`odds` gives the steps too, so it refuses a runaway even within some. Such an example is a last resort."""
        if WITHIN.name not in inputs or self._put_off is None or not self._has_ended:
            return False
        self._try(_unlimited(inputs))
        if frozenset(_unlimited(inputs).items()) not in self._runaways:
            return False
        self._put_off.append(inputs)
        return True

    def _both_sides(self, inputs: Inputs) -> tuple[dict[str, Figure], dict[str, Figure]]:
        """Once some case has had no answer, the edit may break many, so the side before is asked only if need be."""
        if not self.trouble:
            return self._figures(0, inputs), self._figures(1, inputs)
        after = self._figures(1, inputs)
        return self._figures(0, inputs) if after else {}, after

    def _figures(self, side: int, inputs: Inputs) -> dict[str, Figure]:
        """Those that `odds` gives for the inputs, if any. The steps are compared only where no `within` is given."""
        roll, asker, depth = self.prover.sides[side], self._askers[side], self.prover.depth
        start = limits.spent()
        try:
            with limits.portion(self._case_work):
                stated = [(roll.inputs[name], roll.inputs[name].read(value)) for name, value in inputs.items()]
                case = case_of([*stated, *([] if depth is None else [(DEPTH, depth)])])
                wanted = self.moves.keys() - ({STEPS} if case.within is not None else set())
                usual = asker.usual_results(roll, [case], Query())
                results = {name: kind for name, kind in usual.items() if name in wanted}
                figures = dict(asker.row(roll, case, Query(results))) if results else {}
            self._dearest = max(self._dearest, limits.spent() - start)
            return figures
        except ProbcalcError as error:
            if isinstance(error, LimitError):
                self._runaways.add(frozenset(inputs.items()))
                if self._dearest and not self._written_off:
                    self._written_off = limits.spent() - start
            self.trouble = (
                self.trouble or f"{('before', 'after')[side]} the change, some inputs have no answer: {error.cause}"
            )
            return {}


def _unlimited(inputs: Inputs) -> Inputs:
    return {name: value for name, value in inputs.items() if name != WITHIN.name}


def _round_steps(*means: Figure | None) -> int:
    """A round number of steps by which many runs have ended, and many have not."""
    steps = min([inf if mean is None else float(mean) for mean in means])
    return next((number for number in _ROUND_STEPS if 4 * number >= 3 * steps), _USUAL_STEPS)


def _span(figure: Figure) -> tuple[Fraction | float, Fraction | float]:
    return (figure.low, figure.high) if isinstance(figure, Estimate) else (figure, figure)


def direction(example: Example) -> int:
    """1 if the figure surely rises, -1 if it surely falls, and otherwise 0."""
    (low, high), (new_low, new_high) = _span(example.before), _span(example.after)
    return (new_low > high) - (new_high < low)


def size(example: Example) -> Fraction | float:
    """By about how much the figure moves."""
    before, after = _span(example.before)[0], _span(example.after)[0]
    return after - before if after > before else before - after


def largest(examples: Iterable[Example]) -> Example:
    """The largest move that has a size. A mean that becomes infinite counts only if there is no other."""
    return max(examples, key=lambda example: (size(example) != inf, size(example)))
