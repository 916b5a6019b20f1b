"""Policy iteration for a Markov decision process (MDP): nodes with actions, each a reward and chances of successors.

Strongly connected components are solved from the last to the first. Inside one, policy iteration starts from a policy
that is sure to leave it, and changes an action only for one that is strictly better. Such a policy stays sure to
leave, unless some cycle gains without bound.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from probcalc import limits
from probcalc.exact import policy_evaluation
from probcalc.exact.policy_evaluation import RewardedAction
from probcalc.records import record

Actions = Sequence[Sequence[RewardedAction]]
"""Those of each node. The play starts at node 0."""
_Open = dict[int, list[int]]
"""For some nodes, the places of the actions that may be taken."""

_NODE_COST, _ACTION_COST, _EDGE_COST = 12, 4, 2


class NoSureEnd(Exception):
    """No play is sure to end, and a run that never does has no value."""


class Unbounded(Exception):
    """A play can gain for ever, so none is the best."""


@record(eq=False)
class Solution:
    worths: Mapping[int, Mapping[int, Fraction]]
    """For each node, by their places, what its actions are worth. Those that might never end are left out.

    So is each node from which a play can gain for ever. No action that may be taken leads there from the start.
    """
    picks: Mapping[int, int]
    can_stall: bool
    """Whether some play goes on for ever. An action that is worth the most may then still be no way to get it."""


def solve(actions: Actions, never: Fraction | None) -> Solution:
    """The play with the highest mean. `never` is what a run without end is worth; with None, plays must end."""
    edges = [len(action.to.of) for own in actions for action in own]
    limits.spend(_NODE_COST * len(actions) + _ACTION_COST * len(edges) + _EDGE_COST * sum(edges))
    every = {node: list(range(len(own))) for node, own in enumerate(actions)}
    stalling = _stalling(actions)
    choices, allowed = actions, every
    if stalling and never is not None:
        choices = [
            [*own, policy_evaluation.ending(never)] if node in stalling else own for node, own in enumerate(actions)
        ]
        allowed = {node: list(range(len(own))) for node, own in enumerate(choices)}
    elif stalling:
        allowed = _sure_to_end(actions, every)
    values: dict[int, Fraction] = {}
    worths: dict[int, dict[int, Fraction]] = {}

    def following(node: int) -> Iterator[int]:
        return (to for at in allowed[node] for to in choices[node][at].to.of)

    unbounded: set[int] = set()
    for component in _components(allowed, following):
        if unbounded and any(to in unbounded for node in component for to in following(node)):
            unbounded.update(component)
            continue
        try:
            worths |= _solve_component(choices, {node: allowed[node] for node in component}, values)
        except Unbounded:  # the only way here may be by an action that is left out
            unbounded.update(component)
    if 0 in unbounded:
        raise Unbounded
    worths = {node: {at: x for at, x in own.items() if at < len(actions[node])} for node, own in worths.items()}
    best = {node: [at for at, worth in own.items() if worth == values[node]] for node, own in worths.items()}
    picks = {node: places[0] for node, places in best.items()}
    if stalling:
        content = [node for node in best if values[node] == never]
        picks = _mended(actions, best, picks, content)
    return Solution(worths, picks, can_stall=bool(stalling))


def _stalling(actions: Actions) -> set[int]:
    """The nodes from which some play surely never ends."""
    users: dict[int, list[tuple[int, int]]] = {}
    staying = [{at for at, action in enumerate(own) if not action.ends} for own in actions]
    for node, places in enumerate(staying):
        for at in places:
            for to in actions[node][at].to.of:
                users.setdefault(to, []).append((node, at))
    lost = [node for node, places in enumerate(staying) if not places]
    while lost:
        for node, at in users.get(lost.pop(), ()):
            if at in staying[node]:
                staying[node].remove(at)
                if not staying[node]:
                    lost.append(node)
    return {node for node, places in enumerate(staying) if places}


def _ways_out(actions: Actions, allowed: _Open, goals: Iterable[int] = ()) -> dict[int, int]:
    """For each node that has one, an action that may lead towards an end, a goal, or a node that is not `allowed`."""
    users: dict[int, list[tuple[int, int]]] = {}
    found: dict[int, int] = {}
    for node, places in allowed.items():
        for at in places:
            action = actions[node][at]
            if action.ends or not action.to.of.keys() <= allowed.keys():
                found.setdefault(node, at)
            for to in action.to.of:
                users.setdefault(to, []).append((node, at))
    limits.spend(_EDGE_COST * (len(allowed) + sum(map(len, users.values()))))
    found |= {node: allowed[node][0] for node in goals}
    reached = list(found)
    for to in reached:  # it grows as it is read, so the nearest nodes come first
        for node, at in users.get(to, ()):
            if node not in found:
                found[node] = at
                reached.append(node)
    return found


def _sure_to_end(actions: Actions, allowed: _Open) -> _Open:
    while True:
        hopeful = _ways_out(actions, allowed)
        if 0 not in hopeful:
            raise NoSureEnd
        if len(hopeful) == len(allowed):
            return allowed
        allowed = {
            node: [at for at in allowed[node] if all(to in hopeful for to in actions[node][at].to.of)]
            for node in hopeful
        }


def _mended(actions: Actions, best: _Open, picks: dict[int, int], content: Collection[int]) -> dict[int, int]:
    """The first of the best actions, except where that would stall. Stalling is all that a `content` node is worth."""
    fine = _ways_out(actions, {node: [at] for node, at in picks.items()}, content)
    stuck = {node: places for node, places in best.items() if node not in fine}
    return picks | _ways_out(actions, stuck)


class _Visit(NamedTuple):
    following: Iterator[int]
    depth: int
    """Of the stack of nodes that have no component yet."""


def _components(nodes: Iterable[int], following: Callable[[int], Iterator[int]]) -> Iterator[list[int]]:
    """The strongly connected parts, each after those that it leads to, by the path-based method."""
    waiting: list[int] = []
    place: dict[int, int | None] = {}
    """In `waiting`. None once the node has its component."""
    boundaries: list[int] = []
    path: list[_Visit] = []

    def enter(node: int) -> None:
        place[node] = len(waiting)
        path.append(_Visit(following(node), len(waiting)))
        boundaries.append(len(waiting))
        waiting.append(node)

    for root in nodes:
        if root not in place:
            enter(root)
        while path:
            to = next(path[-1].following, None)
            if to is None and (depth := path.pop().depth) == boundaries[-1]:
                component, waiting[depth:] = waiting[boundaries.pop() :], []
                place |= dict.fromkeys(component)
                yield component
            elif to is not None and to not in place:
                enter(to)
            elif to is not None and (earlier := place[to]) is not None:
                while boundaries[-1] > earlier:
                    boundaries.pop()


def _solve_component(actions: Actions, allowed: _Open, values: dict[int, Fraction]) -> dict[int, dict[int, Fraction]]:
    """Add the values of these nodes, and give the worth of each of their actions."""
    if len(allowed) == 1:
        ((node, places),) = allowed.items()
        return {node: _solve_node(node, {at: actions[node][at] for at in places}, values)}
    picks = _ways_out(actions, allowed)
    while True:
        values |= policy_evaluation.values_under({node: actions[node][at] for node, at in picks.items()}, values)
        worths = {
            node: {
                at: values[node] if at == picks[node] else policy_evaluation.worth(actions[node][at], values)
                for at in places
            }
            for node, places in allowed.items()
        }
        # The first of the highest is taken, so a pick that is named first stays unless another is strictly better.
        better = {node: max([picks[node], *own], key=own.__getitem__) for node, own in worths.items()}
        if better == picks:
            return worths
        picks = better
        if not _is_sure_to_leave(actions, picks):
            raise Unbounded


def _solve_node(node: int, actions: Mapping[int, RewardedAction], values: dict[int, Fraction]) -> dict[int, Fraction]:
    """Its only cycles are actions that may lead back to itself."""
    stays = {
        at: Fraction(action.to.of[node], action.to.total) for at, action in actions.items() if node in action.to.of
    }
    values[node] = Fraction(0)  # so that staying adds nothing to `elsewhere`
    elsewhere = {at: policy_evaluation.worth(action, values) for at, action in actions.items()}
    if not stays:
        values[node] = max(elsewhere.values())
        return elsewhere
    if any(share == 1 and elsewhere[at] > 0 for at, share in stays.items()):
        raise Unbounded
    kept_up = {at: x / (1 - stays[at]) if at in stays else x for at, x in elsewhere.items() if stays.get(at) != 1}
    best = values[node] = max(kept_up.values())
    return elsewhere | {at: best if kept_up.get(at) == best else elsewhere[at] + stays[at] * best for at in stays}


def _is_sure_to_leave(actions: Actions, picks: Mapping[int, int]) -> bool:
    return len(_ways_out(actions, {node: [at] for node, at in picks.items()})) == len(picks)
