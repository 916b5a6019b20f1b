"""Write out one case of an encounter as an ordinary chain, with a roll for each distinct attack.

One step is one attack, and the state's `turn` says which of the round. An attack on a random target takes a step
before it, which rolls the state's `aimed`. The rounds are a total. The text of the expressions holds only our own names
and numbers: the fighters' names are put in afterwards, as nodes, and their keys are the defaults of the rolls.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from itertools import accumulate, pairwise

from probcalc import limits, usage
from probcalc.engine.bind.values import Assumed, Notes
from probcalc.engine.solve.solver import Solver
from probcalc.errors import ProbcalcError
from probcalc.game.fights import sizes, words
from probcalc.game.fights.attacks import BLOW, Attacks, Kind, replaced
from probcalc.game.fights.squads import Squad, keys_read, squads_of
from probcalc.game.model.cases import Case
from probcalc.game.model.choices import Choice, Listed
from probcalc.game.model.fights import (
    AIMED,
    BEST,
    DOWN,
    FIRST,
    FOES,
    HARM,
    HEALTH,
    LOST,
    ORDER_OF_PLAY,
    PARTY,
    RANDOM,
    ROUNDS_LEFT,
    TARGET,
    TURN,
    Encounter,
    Stats,
)
from probcalc.game.model.game import Game
from probcalc.game.model.sheet_rules import FOE
from probcalc.game.model.subjects import STEPS, Chain, Query, ResultKind
from probcalc.game.rolls.binding import GameBinder, call_name
from probcalc.language import parser, tree
from probcalc.language.tree import Dotted, Literal, Name, Node
from probcalc.phrases import as_title, joined
from probcalc.records import record, replace

_NOBODY, _SPARE = "no one", Assumed("spare damage is lost", (HARM,))
_TARGETS_IN_SHORT = {FIRST: "targets in file order", RANDOM: "random targets", BEST: "best targets"}
_TARGETS = {FIRST: "the first enemy who stands", RANDOM: "a random enemy", BEST: "the enemy whom it is best to strike"}


@record(eq=False)
class Compiled:
    game: Game
    chain: Chain
    noted: Notes


def compiled(game: Game, encounter: Encounter, case: Case, solver: Solver) -> Compiled:
    limits.offer(limits.Saving.FIGHT)
    noted: Notes = {}
    squads = squads_of(encounter, case.inputs, game.changes, noted)
    noted |= dict.fromkeys([*_order_of_play(squads), _SPARE])
    writer = _Writer(encounter, squads)
    chain = writer.chain(case.within)
    rolls = {roll.name: roll for roll in (*encounter.calls, *writer.attacks.rolls)}
    if game.own.decks.keys() - chain.reshuffle.keys():  # the step may be refused for a line that is missing there
        chain = replace(chain, place=writer.attacks.attack.place)
    game_binder = GameBinder(replace(game, rolls=rolls), case.depth, solver)
    of_rolls = {roll.name: writer.attacks.harms(game_binder, roll) for roll in writer.attacks.rolls}
    harms = {squad: {x for name in names for x in of_rolls[name]} for squad, names in writer.rolls_against.items()}
    if case.within is None:
        chain = replace(chain, foreseen_states=sizes.states_of(squads, harms))
    if chain.foreseen_states > limits.scaled(limits.BOUNDED_STATES):
        raise sizes.too_large(squads, harms)
    return Compiled(replace(game, rolls={**rolls, chain.name: chain}), chain, noted)


def translated(encounter: Encounter, query: Query) -> Query:
    """The query as the chain takes it."""
    undeclared = {text: _with_results(encounter, node) for text, node in query.undeclared.items()}
    return replace(query, undeclared=undeclared, given=query.given and _with_results(encounter, query.given))


def _with_results(encounter: Encounter, node: Node) -> Node:
    """`wren.out` is one name in the chain."""
    outs = {call_name(fighter.name): fighter.out for fighter in encounter.fighters}

    def result(part: Node) -> Node | None:
        if isinstance(part, Dotted) and isinstance(part.base, Name) and part.base.name in outs:
            return Name(part.span, outs[part.base.name])
        return None

    return replaced(node, result)


def _order_of_play(squads: Sequence[Squad]) -> list[Assumed]:
    """In parts, so that a table whose rows differ in one part says the others once."""
    sides = "the party acts, then the foes" if squads[0].fighter.side == PARTY else "the foes act, then the party"
    names = {way: list(dict.fromkeys(x.fighter.name for x in squads if x.target == way)) for way in _TARGETS}
    *others, usual = sorted((way for way in _TARGETS if names[way]), key=lambda way: way == FIRST)
    aims = [f"by {joined(names[way], 'or')} is on {_TARGETS[way]}" for way in others]
    attacks = f"an attack {', one '.join(aims)}, and any other" if aims else "each attack"
    apart = ", ".join(f"{_TARGETS_IN_SHORT[way]} for {joined(names[way], 'and')}" for way in others)
    targets = f"{apart}, else {_TARGETS_IN_SHORT[usual]}" if apart else _TARGETS_IN_SHORT[usual]
    first = f"{squads[0].fighter.side} first"
    return [
        Assumed(f"in each round {sides}, in the order of the file", (ORDER_OF_PLAY, FIRST), first),
        Assumed(f"{attacks} is on {_TARGETS[usual]}", (ORDER_OF_PLAY, TARGET), targets),
    ]


def _sum(texts: Iterable[str]) -> str:
    return f"({' + '.join(texts) or '0'})"


def _least(texts: Sequence[str]) -> str:
    return f"min({', '.join(texts)})" if texts[1:] else texts[0]


def _by_life(squad: Squad, lost: str, values: Sequence[int]) -> str:
    """The value for the life that a fighter is in, once they have lost so much Health."""
    steps = zip(squad.falls, pairwise(values), strict=False)
    return _sum([str(values[0]), *(f"({lost} >= {at}) * ({new - old})" for at, (old, new) in steps if new != old)])


class _Writer:
    """Names that end in a number are those of the squad at that place."""

    def __init__(self, encounter: Encounter, squads: Sequence[Squad]) -> None:
        assert encounter.fights, "its game has rules for fights"
        self.encounter, self.squads = encounter, squads
        self.attacks, self.read = Attacks(encounter.fights), keys_read(encounter.fights)
        self.places = range(len(squads))
        self.turns = [0, *accumulate(squad.count * max(1, squad.attacks) for squad in squads)]
        """The first turn of each squad, and then the length of a round. One with no attacks has a turn to pass."""
        self.rolls_against: dict[Squad, set[str]] = {}
        self.lets: dict[str, Node] = {}
        self.nodes: dict[str, Node] = {}
        """What takes the place of some names in the text."""
        self.span = self.parsed("0").span
        for at, squad in enumerate(squads):
            # With its range stated, nothing that is made from it has to be checked for overflow.
            lost = Name(self.span, squad.name + LOST)
            self.lets[f"lost_{at}"] = self.parsed(f"max(0, min(lost, {squad.count * squad.falls[-1]}))", lost=lost)
            self.nodes[f"name_{at}"] = Literal(self.span, squad.name)

    def parsed(self, text: str, **parts: Node) -> Node:
        nodes = self.nodes | parts
        node = parser.parse(text, self.encounter.place)
        return replaced(node, lambda part: nodes.get(part.name) if isinstance(part, Name) else None)

    def all_parsed(self, texts: Mapping[str, str]) -> dict[str, Node]:
        return {name: self.parsed(text) for name, text in texts.items()}

    def let(self, name: str, text: str) -> None:
        self.lets[name] = self.parsed(text)

    def of_side(self, side: str) -> list[int]:
        return [at for at in self.places if self.squads[at].fighter.side == side]

    def acts_with(self, target: str) -> list[str]:
        """A test for the turn of each squad that picks its targets in this way."""
        return [f"acts_{at}" for at, squad in enumerate(self.squads) if squad.target == target and squad.attacks]

    def all_out(self, side: str, out: str) -> str:
        squads = self.of_side(side)
        return f"{_sum(f'{out}_{at}' for at in squads)} == {sum(self.squads[at].count for at in squads)}"

    def chain(self, within: int | None) -> Chain:
        self.standing()
        after = {TURN: "if(over, 0, if(aiming, turn, following - wraps * round_length))"}
        after |= self.targets()
        self.blow()
        after |= {squad.name + LOST: self.hurt(at) for at, squad in enumerate(self.squads)}
        self.following()
        if self.acts_with(BEST):
            after |= {self.squads[at].name + DOWN: f"gone_{at} == {self.squads[at].count}" for at in self.of_side(FOES)}
        start = dict.fromkeys(after, "0")
        ends = {"win": self.all_out(FOES, "out"), "lose": self.all_out(PARTY, "out")}
        if within is not None:
            start[ROUNDS_LEFT], after[ROUNDS_LEFT] = str(within), "if(over, 0, rounds_left - wraps * (not aiming))"
            ends["unfinished"] = "rounds_left == 0"
        outs = {
            fighter.out: _sum(f"out_{at}" for at in self.places if self.squads[at].fighter is fighter)
            for fighter in self.encounter.fighters
        }
        aim, choices = self.encounter.aim, self.choices()
        assert aim, "an encounter is played to win, unless a question says otherwise"
        titles = {squad.name + LOST: f"Health lost by {as_title(squad.name)}" for squad in self.squads}
        return replace(
            Chain(**{each.name: getattr(self.encounter, each.name) for each in fields(Chain)}),
            inputs={},
            results={**self.encounter.results, STEPS: ResultKind.MEAN},
            titles={**self.encounter.titles, **titles},
            words={**self.encounter.words, **words.of_fight(self.squads)} if choices else {},
            lets=self.lets,
            outright=tuple(name for name in ("actor", "sides", "struck", "pair") if name in self.lets),
            start=self.all_parsed(start),
            next=self.all_parsed(after),
            ends=self.all_parsed(ends),
            definitions=self.all_parsed(outs),
            totals={STEPS: self.parsed("opens")},
            reshuffle={
                deck: test if tree.is_constant(test) else self.parsed("pair >= 0 and test", test=test)
                for deck, test in self.attacks.reshuffle.items()
            },
            choices=choices,
            aim=replace(aim, node=_with_results(self.encounter, aim.node)) if choices else None,
            horizon=None,
        )

    def standing(self) -> None:
        """Who is out, how hurt the foremost of each squad is, whose turn it is, and whom they can strike."""
        second = len(self.of_side(self.squads[0].fighter.side))
        self.let("actor", _sum(f"(turn >= {first})" for first in self.turns[1:-1]))
        self.let("round_length", str(self.turns[-1]))
        for at, squad in enumerate(self.squads):
            self.let(f"out_{at}", f"lost_{at} // {squad.falls[-1]}")
            self.let(f"front_{at}", f"lost_{at} - out_{at} * {squad.falls[-1]}" if squad.count > 1 else f"lost_{at}")
            self.let(f"acts_{at}", f"actor == {at}")
            self.let(f"open_{at}", f"actor {'>=' if at < second else '<'} {second} and out_{at} < {squad.count}")
        self.let("first_open", _least([f"if(open_{at}, {at}, {len(self.squads)})" for at in self.places]))

    def first_turn(self, at: int, out: str) -> str:
        """The turn of the foremost of a squad who stands. If none does, that is past the squad's last turn."""
        return f"({self.turns[at]} + {out}_{at} * {max(1, self.squads[at].attacks)})"

    def targets(self) -> dict[str, str]:
        """Say which squad is `struck`. This gives the next value of any state that a random target needs."""
        struck, at_random = "first_open", self.acts_with(RANDOM)
        if by_choice := self.acts_with(BEST):
            self.let("chooses", " or ".join(by_choice))
            self.let("chosen", _sum(f"{at} * (target == name_{at})" for at in self.of_side(FOES)))
            struck = f"if(chooses, chosen, {struck})"
        firsts = [
            f"if(out_{at} < {self.squads[at].count}, {self.first_turn(at, 'out')}, round_length)" for at in self.places
        ]
        self.let("opening", _least(firsts))
        if not at_random:
            self.let("aiming", "false")
            self.let("opens", "turn == opening")
            self.let("struck", struck)
            return {}
        for at in self.places:
            self.let(f"upto_{at}", _sum(f"open_{other}" for other in range(at + 1)))
        enemies = f"upto_{self.places[-1]}"
        self.let("aiming", f"({' or '.join(at_random)}) and aimed == 0 and {enemies} > 1")
        self.let("opens", "turn == opening and aimed == 0")
        self.let("struck", f"if(aiming, -1, if(aimed > 0, aimed - 1, {struck}))")
        self.let("sides", f"if(aiming, {enemies}, 1)")
        self.let("pick", "d(sides)")
        return {AIMED: f"if(sides > 1, 1 + {_sum(f'(upto_{at} < pick)' for at in self.places)}, 0)"}

    def choices(self) -> tuple[Choice, ...]:
        (choice,), foes = self.encounter.choices, self.of_side(FOES)
        if choice.fixed:
            raise ProbcalcError("a fighter's target is an input.", advice="Type NAME.target=first, random or best.")
        if not self.acts_with(BEST):
            if self.encounter.aim and self.encounter.aim.text != "win":
                advice = f"Give one of the party target=best, or leave out {usage.option('maximize')}."
                raise ProbcalcError("nobody in this fight chooses a target.", advice=advice)
            return ()
        # The options are worked out for each value of all that they read, so they must not read any wounds.
        self.nodes |= {f"down_{at}": Name(self.span, self.squads[at].name + DOWN) for at in foes}
        self.let("first_foe", _least([f"if(down_{at} == 0, {at}, {len(self.squads)})" for at in foes] or ["0"]))
        nobody = Literal(self.span, _NOBODY)
        is_open = " or ".join([f"(target == name_{at} and down_{at} == 0)" for at in foes] or ["false"])
        only = self.parsed(f"if(chooses, {is_open}, target == nobody)", nobody=nobody)
        names = {at: self.nodes[f"name_{at}"] for at in foes}
        habit = self.parsed(
            "if(chooses, foe, nobody)", foe=self.by_value("first_foe", names or {0: nobody}), nobody=nobody
        )
        return (replace(choice, options=Listed((*names.values(), nobody)), only=only, habit=habit),)

    def by_value(self, name: str, nodes: Mapping[int, Node]) -> Node:
        """The node for the value that a name has, found by halving."""
        values = sorted(nodes)
        if len(values) == 1:
            return nodes[values[0]]
        half = len(values) // 2
        low, high = (self.by_value(name, {x: nodes[x] for x in part}) for part in (values[:half], values[half:]))
        return self.parsed(f"if({name} < {values[half]}, low, high)", low=low, high=high)

    def blow(self) -> None:
        """Say what `harm` the attack does. Fighters who are alike in all that it reads share a roll."""
        read = {*self.read, FOE + HEALTH}
        attackers, targets = list[Kind](), list[Kind]()

        def numbered(life: Stats, prefix: str, known: list[Kind]) -> int:
            kind = tuple((prefix + key, x) for key, x in life.items() if prefix + key in read)
            if kind not in known:
                known.append(kind)
            return known.index(kind)

        striking = [[numbered(life, "", attackers) for life in squad.lives] for squad in self.squads]
        struck = [[numbered(life, FOE, targets) for life in squad.lives] for squad in self.squads]
        for at, squad in enumerate(self.squads):
            is_foremost = f"turn < {self.first_turn(at, 'out')} + {squad.attacks}"
            self.let(f"own_{at}", f"if({is_foremost}, front_{at}, 0)" if squad.count > 1 else f"front_{at}")
            self.let(f"attacker_{at}", f"acts_{at} * {_by_life(squad, f'own_{at}', striking[at])}")
            self.let(f"defender_{at}", f"(struck == {at}) * {_by_life(squad, f'front_{at}', struck[at])}")
        pairs = {
            (one, other)
            for side, enemy in ((PARTY, FOES), (FOES, PARTY))
            for one in {kind for at in self.of_side(side) if self.squads[at].attacks for kind in striking[at]}
            for other in {kind for at in self.of_side(enemy) for kind in struck[at]}
        }
        calls = {(one, other): self.attacks.between(attackers[one], targets[other]) for one, other in sorted(pairs)}
        for squad, kinds in zip(self.squads, struck, strict=True):
            self.rolls_against[squad] = {call.name for (_, other), call in calls.items() if other in kinds}
        passes = " or ".join(["aiming", *(f"acts_{at}" for at, squad in enumerate(self.squads) if not squad.attacks)])
        attacker, defender = (_sum(f"{name}_{at}" for at in self.places) for name in ("attacker", "defender"))
        self.let("pair", f"if({passes}, -1, {attacker} * {len(targets)} + {defender})")
        blows = {one * len(targets) + other: call for (one, other), call in calls.items()}
        self.lets[BLOW] = self.by_value("pair", {-1: self.attacks.none(), **blows})
        self.let(HARM, f"{BLOW}.{HARM}")

    def hurt(self, at: int) -> str:
        """The Health that a squad has lost after the attack. What is more than it takes to fall is spare."""
        squad = self.squads[at]
        room = f"{_by_life(squad, f'front_{at}', squad.falls)} - front_{at}"
        self.let(f"hit_{at}", f"if(struck == {at}, lost_{at} + min({HARM}, {room}), 0)")
        hit = f"hit_{at}"
        if squad.is_sorted:  # one who is hit moves up past all who are now less hurt
            alike = [other for other in self.places if self.squads[other].fighter is squad.fighter]
            hit = _sum(f"hit_{other}" for other in alike if other >= at)
            hit = hit if at == alike[0] else f"min(lost_{at - 1}, {hit})"
        self.let(f"after_{at}", f"max(lost_{at}, {hit})")
        self.let(f"gone_{at}", f"after_{at} // {squad.falls[-1]}")
        return f"after_{at}"

    def following(self) -> None:
        """The next turn of someone who stands. One in the next round counts from the end of this round."""
        for at in self.places:
            first, end = self.first_turn(at, "gone"), self.turns[at + 1]
            later = f"if(turn + 1 < {end}, max({first}, turn + 1), {first} + round_length)"
            later = f"if(acts_{at}, {later}, {first} + round_length * (actor > {at}))"
            self.let(f"coming_{at}", f"if(gone_{at} < {self.squads[at].count}, {later}, 2 * round_length)")
        self.let("following", _least([f"coming_{at}" for at in self.places]))
        self.let("wraps", "following >= round_length")
        self.let("over", f"{self.all_out(PARTY, 'gone')} or {self.all_out(FOES, 'gone')}")
