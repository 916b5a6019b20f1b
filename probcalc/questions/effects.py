"""What a change does to every result of a game: a proof that it is the same, or the cases in which it moves."""

from collections.abc import Collection, Iterable, Iterator

from probcalc import limits
from probcalc.answers.edits import Effect, Shift
from probcalc.game.comparing import texts
from probcalc.game.comparing.proofs import Prover
from probcalc.game.model.game import Game
from probcalc.game.model.subjects import Chain
from probcalc.phrases import counted, joined
from probcalc.questions.moves import Inputs, Search, direction, largest

_QUICK_PROOF_WORK = 1_000_000


def effects(before: Game, after: Game, rolls: Collection[str] = (), *, depth: int | None = None) -> list[Effect]:
    """For every result of these rolls and chains, or of all. Each has its own share of the budget."""
    comparison = _Comparison(before, after, depth)
    return [effect for name in rolls or {**before.rolls, **after.rolls} for effect in comparison.of(name)]


class _Comparison:
    def __init__(self, before: Game, after: Game, depth: int | None) -> None:
        self.games = before, after
        self.depth = depth
        self._known: dict[str, list[Effect]] = {}

    def of(self, name: str) -> list[Effect]:
        if name not in self._known:
            old, new = (game.rolls[name].results if name in game.rolls else {} for game in self.games)
            own = {}
            if shared := [result for result in old if result in new]:
                with limits.own_share():
                    own = _of_one_roll(Prover(*self.games, name, self.depth), shared, self._hints(name))
            self._known[name] = [
                own.get(result) or Effect(name, result, Shift.REMOVED if result in old else Shift.ADDED)
                for result in {**old, **new}
            ]
        return self._known[name]

    def _hints(self, name: str) -> Iterator[Inputs]:
        """A chain is dear to search, and most often moves at the inputs where a roll that it calls does."""
        before = self.games[0]
        if isinstance(before.rolls[name], Chain):
            for called in texts.rolls_read_by(before, name):
                yield from (effect.examples[0].inputs for effect in self.of(called) if effect.examples)


def proved_same(before: Game, after: Game) -> set[tuple[str, str]]:
    """Each roll and result that a quick proof shows to be the same. There is no search."""
    found = set()
    for name in [name for name in before.rolls if name in after.rolls]:
        prover = Prover(before, after, name)
        with limits.own_share(_QUICK_PROOF_WORK):
            shared = [result for result in before.rolls[name].results if result in after.rolls[name].results]
            found |= {(name, result) for result in shared if prover.is_same(result)}
    return found


def _of_one_roll(prover: Prover, results: list[str], hints: Iterable[Inputs]) -> dict[str, Effect]:
    """Cheap proofs come first, then a short search, then the dear proofs, and then a long search for what is left."""
    search = Search(prover, [result for result in results if not prover.is_same(result, quickly=True)])
    if search.moves:
        search.look_near(hints)
        for result in search.unmoved:
            if prover.is_same(result):
                del search.moves[result]
        search.look_far()
        search.improve()
    return {result: _effect(prover, search, result) for result in results}


def _effect(prover: Prover, search: Search, result: str) -> Effect:
    name, tried = prover.sides[0].name, counted(search.answered, "trial")
    if result not in search.moves:
        return Effect(name, result, Shift.SAME, proved=True, reason=_why_same(prover))
    found = search.moves[result]
    if not found:
        reasons = [f"it did not move in {tried}, but no proof covers the rest", search.trouble.rstrip(".")]
        return Effect(name, result, Shift.UNDECIDED, reason="; ".join(filter(None, reasons)))
    plainest, worst = search.plainest(found), largest(found)
    opposite = [example for example in found if direction(example) != direction(plainest)]
    examples = [plainest, search.plainest(opposite)] if opposite else [plainest]
    if worst not in examples:
        examples.append(worst)
    if opposite:
        verdict, proved, reason = Shift.BOTH, True, "an example moves each way"
    else:
        verdict = Shift.HIGHER if direction(plainest) > 0 else Shift.LOWER
        proved = prover.never(result, rises=verdict is Shift.LOWER)
        reason = "it can never move the other way" if proved else f"it was not seen to move the other way in {tried}"
    return Effect(name, result, verdict, proved=proved, examples=tuple(examples), largest=worst, reason=reason)


def _why_same(prover: Prover) -> str:
    if prover.is_untouched:
        return "nothing that it reads was edited"
    before, after = (side.inputs for side in prover.sides)
    alone = [name for name in {**before, **after} if name not in before or name not in after]
    return "it works out the same for every input" + (f", with {joined(alone, 'and')} left out" if alone else "")
