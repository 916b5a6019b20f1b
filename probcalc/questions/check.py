"""`check`: are the claims that a game's designer makes about it true?"""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from probcalc import limits, usage
from probcalc.answers.check import Truth, Verdict, Verdicts
from probcalc.engine.bind.binder import StillOpen
from probcalc.engine.bind.values import Caution
from probcalc.engine.terms.term import OPEN, Term
from probcalc.errors import LimitError, ProbcalcError
from probcalc.exact.recurrences import NoClosedForm
from probcalc.game.measuring import Measured, Measuring
from probcalc.game.model import cases
from probcalc.game.model.game import Game
from probcalc.game.model.inputs import Setting, public
from probcalc.game.model.tables import Claim, OpenRange, read_range
from probcalc.game.rolls.binding import Given
from probcalc.phrases import quoted, suggestion
from probcalc.questions import encounters, proofs
from probcalc.questions.asker import Asker
from probcalc.questions.question import Question
from probcalc.questions.rays import Ray, rays_of
from probcalc.records import record, replace

Values = Mapping[str, Setting]
"""One value for each name that a claim ranges over."""

_SAMPLE, _SAMPLE_OF_EACH = 200, 16
_SAMPLE_WORK = 2_000_000
_PROOF_WORK = 4_000_000


def ask(question: Question) -> Verdicts:
    """The question's inputs narrow, or widen, the ranges of the claims that have those names."""
    game = question.game()
    if not game.claims:
        encounters.refuse(question, "claims", instead="To check the claims of its game, name that game.")
        raise ProbcalcError(f"{game.name} makes no claims.", advice="Add one to its file: [claims.NAME] with a test.")
    claims, ranges = game.chosen_claims(question.names), question.canonical_inputs()
    known = dict.fromkeys(name for claim in claims for name in claim.inputs)
    for name in ranges:
        if name not in known:
            advice = f"Type {usage.rule(name, 'VALUE')}." if name in game.rules else suggestion(name, known)
            raise ProbcalcError(f"no claim ranges over {quoted(name)}.", advice=advice)
    return Verdicts(game, _tried(game, [_narrowed(claim, ranges) for claim in claims]))


def verdicts(game: Game, names: Sequence[str]) -> dict[str, Verdict]:
    return _tried(game, game.chosen_claims(names)) if names else {}


def verdict(asker: Asker, claim: Claim) -> Verdict:
    return _Trial(asker, claim).verdict()


def _tried(game: Game, claims: Sequence[Claim]) -> dict[str, Verdict]:
    """Each claim has its own share of the budget, and one that cannot be answered costs only itself."""
    asker, found = Asker(game), {}
    for claim in claims:
        try:
            with limits.own_share():
                found[claim.name] = verdict(asker, claim)
        except ProbcalcError as error:
            found[claim.name] = Verdict(claim.name, claim.says, Truth.UNDECIDED, reason=str(error))
    return found


def _narrowed(claim: Claim, given: Mapping[str, object]) -> Claim:
    typed = {name: read_range(claim.inputs[name], values) for name, values in given.items() if name in claim.inputs}
    found = {**claim.ranges, **{whole.name: whole for whole in claim.open}, **typed}
    ranges = {name: values for name, values in found.items() if not isinstance(values, OpenRange)}
    return replace(claim, ranges=ranges, open=tuple(each for each in found.values() if isinstance(each, OpenRange)))


@record(eq=False)
class _Counterexample:
    rank: int
    """How many steps it lies from the starts of the ranges."""
    values: Values
    measured: Sequence[Measured]


class _Trial:
    def __init__(self, asker: Asker, claim: Claim) -> None:
        self.asker = asker
        self.claim = claim
        self.doubt = ""
        """The first reason found why the claim cannot be called true."""
        self.cautions: dict[str, None] = {}
        self.smallest: _Counterexample | None = None
        self._covered: set[object] = set()

    def verdict(self) -> Verdict:
        try:
            self._search()
        except LimitError as error:
            self.doubt = str(error)
        claim, count = self.claim, cases.count(self.claim.ranges.values())
        verdict = Verdict(claim.name, claim.says, Truth.TRUE, notes=tuple(self.cautions))
        if found := self.smallest:
            verdict = replace(verdict, verdict=Truth.FALSE, reason=self._typed(found.values))
            commands = _commands(self.asker.game, claim, found)
            return replace(verdict, counterexample=public(found.values), commands=commands)
        if self.doubt:
            return replace(verdict, verdict=Truth.UNDECIDED, reason=self.doubt)
        if claim.open:
            verdict = replace(verdict, verdict=Truth.PROVED, reason=", ".join(map(str, claim.open)))
        return replace(verdict, cases=count)

    def _search(self) -> None:
        for rank, fixed in _ranked(self.claim):
            for rays in product(*map(rays_of, self.claim.open)):
                self._cover(fixed, rank, rays)

    def _cover(self, fixed: Values, rank: int, rays: Sequence[Ray]) -> None:
        """Try the cases that settle these rays. Each step fixes one of them, at the values that stand for all of it."""
        key = (frozenset(fixed.items()), *rays)
        if not self._would_be_smallest(rank) or key in self._covered:
            return
        self._covered.add(key)
        if not rays:
            self._try({name: fixed[name] for name in self.claim.inputs}, rank)
            return
        origins = {whole.name: whole.origin for whole in self.claim.open}
        places: Iterable[tuple[Ray, int]]
        if self.smallest and self.smallest.rank - rank <= _SAMPLE_OF_EACH:  # only these few could be smaller
            places = [(rays[0], rays[0].first + steps) for steps in range(self.smallest.rank - rank)]
        else:
            places = self._values_to_try(fixed, rays)
        for ray, n in places:
            value, others = ray.sign * n, [other for other in rays if other is not ray]
            self._cover({**fixed, ray.name: value}, rank + abs(value - origins[ray.name]), others)

    def _would_be_smallest(self, rank: int) -> bool:
        return self.smallest is None or rank < self.smallest.rank

    def _try(self, values: Values, rank: int) -> None:
        game_binder = Measuring(self.asker.game_binder(), self.asker.chains)
        scope = game_binder.scope(game_binder.binder(), values, self.claim.lets)
        try:
            truth = scope.truth(self.claim.test)
            scope.binder.raise_failures()
        except StillOpen:
            truth = game_binder.unknown((0, 1))
        except LimitError:
            raise
        except ProbcalcError as error:
            self._doubt(f"it cannot be worked out: {error}", values)
            return
        if isinstance(truth, Term) and truth.sources != OPEN:
            advice = "Put chance(...) or mean(...) around it."
            raise ProbcalcError("this depends on a roll.", self.claim.test.span, advice=advice)
        if isinstance(truth, Term):
            self._doubt("it turns on figures that are infinite, or not exact and too near to tell", values)
        self.cautions |= {note.text: None for note in scope.binder.noted if isinstance(note, Caution)}
        if truth == 0:
            self.smallest = _Counterexample(rank, values, game_binder.measured)

    def _doubt(self, reason: str, values: Values | None = None) -> None:
        if not self.doubt:
            self.doubt = f"at {self._typed(values)}, {reason}" if values else reason

    def _typed(self, values: Values) -> str:
        return " ".join(f"{name}={self.claim.inputs[name].typed(value)}" for name, value in values.items())

    def _values_to_try(self, fixed: Values, rays: Sequence[Ray]) -> Iterable[tuple[Ray, int]]:
        """The cases that settle the rays or, failing that, a sample of the first."""
        try:
            with limits.portion(_PROOF_WORK):
                return proofs.deciding_values(self.asker, self.claim, fixed, rays)
        except LimitError:
            return self._sample(rays, "its formula takes too much work")
        except (NoClosedForm, ProbcalcError) as error:
            return self._sample(rays, str(error))

    def _sample(self, rays: Sequence[Ray], reason: str) -> Iterator[tuple[Ray, int]]:
        ray = rays[0]
        stop = limits.spent() + _SAMPLE_WORK // cases.count(self.claim.ranges.values())
        for n in range(ray.first, ray.first + (_SAMPLE if len(self.claim.open) == 1 else _SAMPLE_OF_EACH)):
            yield ray, n
            if limits.spent() > stop:
                break
        way = "up" if ray.sign > 0 else "down"
        self._doubt(f"no counterexample {way} to {ray.name}={ray.sign * n}, but that is no proof: {reason}")


def _ranked(claim: Claim) -> list[tuple[int, Values]]:
    """Every combination of the closed ranges, with the nearest to their starts first."""
    found: list[tuple[int, Values]] = []
    for combination in cases.combinations([list(enumerate(values)) for values in claim.ranges.values()]):
        values = {name: value for name, (_, value) in zip(claim.ranges, combination, strict=True)}
        found.append((sum(place for place, _ in combination), values))
    return sorted(found, key=lambda ranked: ranked[0])


def _commands(game: Game, claim: Claim, found: _Counterexample) -> tuple[str, ...]:
    """Commands that show the figures on which the claim fails."""
    rules = [word for name, value in game.changes.items() for word in ("--rule", f"{name}={value}")]
    arguments = [value for measured in found.measured for value in measured.arguments.values()]
    if not found.measured or any(isinstance(value, Term) for value in arguments):
        words = [f"{name}={value}" for name, value in found.values.items()]
        if claim.name not in game.claims:  # a test that was typed has no name to check it by
            return ()
        return (shlex.join(["probcalc", "check", game.reference, "--claim", claim.name, *words, *rules]),)
    commands = []
    for name in dict.fromkeys(measured.of.name for measured in found.measured):
        roll = game.rolls[name]
        reads = [measured for measured in found.measured if measured.of.name == name]
        results = dict.fromkeys(measured.result for measured in reads if measured.result in roll.results)
        for values in _merged([measured.arguments for measured in reads]):
            words = [
                f"{key}={','.join(map(str, listed))}"
                for key, listed in values.items()
                if listed != [roll.spec(key).default]
            ]
            commands.append(shlex.join(["probcalc", "odds", game.reference, name, *results, *words, *rules]))
    return tuple(commands)


def _merged(calls: Sequence[Given]) -> list[dict[str, list[object]]]:
    """The values of each input, for as few questions as cover these calls: one, if they differ in a single input."""
    distinct = [dict(items) for items in dict.fromkeys(tuple(call.items()) for call in calls)]
    names = {name for call in distinct for name in call}
    differing = {name for call in distinct for name in names if call.get(name) != distinct[0].get(name)}
    if len(differing) == 1 and all(differing <= call.keys() for call in distinct):
        return [{name: list(dict.fromkeys(call[name] for call in distinct)) for name in distinct[0]}]
    return [{name: [value] for name, value in call.items()} for call in distinct]
