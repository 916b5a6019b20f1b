"""Remember the chains that have been solved. This is all of them that a question about a roll has to load."""

from __future__ import annotations

from collections.abc import Hashable

from probcalc import limits
from probcalc.game.chains import called_rolls, markov_chain, solving, standing, transitions
from probcalc.game.model.choices import BEST, PLAY
from probcalc.game.model.subjects import Chain
from probcalc.game.rolls.binding import GameBinder, Given
from probcalc.records import replace


class SolvedChains:
    """The chains that a question has met so far. Cases that differ only in `within` share what they can."""

    def __init__(self) -> None:
        self._known: dict[Hashable, solving.ChainSolver] = {}
        self._searches: dict[Hashable, standing.StateSearch] = {}
        self._rolls: called_rolls.SolvedRolls = {}

    def under_its_policy(
        self, game_binder: GameBinder, chain: Chain, inputs: Given, *, within: int | None
    ) -> markov_chain.MarkovChain:
        return self.solver(game_binder, chain, inputs).markov_chain(within, chain.horizon)

    def solver(self, game_binder: GameBinder, chain: Chain, inputs: Given) -> solving.ChainSolver:
        limits.offer(limits.Saving.CHAIN)
        rules = [choice.fixed for choice in chain.choices]
        key = (chain.name, game_binder.depth, chain.aim, *rules, *inputs.values(), *chain.standing.items())
        if key not in self._known:
            if sum(len(known.process.arrivals) for known in self._known.values()) > limits.STATES:
                self._known.clear()
            binding, start = called_rolls.StepBinder(game_binder, chain, inputs, self._rolls), None
            if chain.standing:
                start, cautions = self._search(game_binder, chain, inputs).standing(chain.standing)
                binding.noted |= dict.fromkeys(cautions)
            self._known[key] = solving.ChainSolver(binding, start)
        return self._known[key]

    def _search(self, game_binder: GameBinder, chain: Chain, inputs: Given) -> standing.StateSearch:
        """However the player means to go on, they may have come here by any play. Only the latest search is kept."""
        chain = replace(chain, choices=tuple(replace(choice, fixed=None) for choice in chain.choices))
        if chain.inputs.get(PLAY.name) == PLAY:
            inputs = {**inputs, PLAY.name: BEST}
        key = (chain.name, game_binder.depth, *inputs.values())
        if key not in self._searches:
            process = transitions.ChainProcess(called_rolls.StepBinder(game_binder, chain, inputs, self._rolls))
            self._searches = {key: standing.StateSearch(process)}
        return self._searches[key]
