"""Build and check the rolls and chains of a game file."""

from collections.abc import Mapping, Sequence
from functools import partial

from probcalc.engine.bind import like_dice
from probcalc.engine.bind.checks import PLAIN, Callee, ValueShape
from probcalc.engine.bind.functions import RESERVED_FUNCTIONS, means_builtin
from probcalc.errors import ProbcalcError
from probcalc.game.file import checking, choices, queries, random_tables
from probcalc.game.file.checking import Shapes
from probcalc.game.file.entries import NamedEntries
from probcalc.game.file.inputs import read_input
from probcalc.game.file.keys import ChainKeys, GameKeys, MechanicKeys, RequirementKeys, RollKeys
from probcalc.game.mdp.visibility import fixed_decks
from probcalc.game.model import subjects
from probcalc.game.model.cases import DEPTH, WITHIN
from probcalc.game.model.choices import PLAY
from probcalc.game.model.inputs import Input
from probcalc.game.model.subjects import MEASURES, STEPS, Assumption, Chain, Mechanic, Requirement, ResultKind, Roll
from probcalc.game.rolls.binding import RULES, call_name, rolls_own_dice
from probcalc.language.tree import Call, Literal, Name, Node
from probcalc.phrases import as_title, near_miss
from probcalc.records import replace

_RESERVED = "probcalc gives this name a meaning of its own."


class RollReader:
    """Builds each roll and chain when it is first wanted, since one may call another that stands later in the file."""

    def __init__(self, game: GameKeys, rules: Mapping[str, Input]) -> None:
        self.rules = rules
        self.own, self.names = checking.read_own_names(game, {RULES: ValueShape(checking.shapes_of(rules.values()))})
        """What every expression of the game can read."""
        taken = "this name belongs to a roll or a function already."
        game.rolls.check_free([*RESERVED_FUNCTIONS, *MEASURES], taken)
        game.chains.check_free([*RESERVED_FUNCTIONS, *MEASURES, *game.rolls], taken)
        self.keys: dict[str, RollKeys | ChainKeys] = {**game.rolls, **game.chains}
        self.function_callees = checking.callees_of(self.own.functions)
        self.roll_callees = self.function_callees | self._callees(game.rolls)
        self.chain_callees = self._callees(game.chains)
        self._built: dict[str, Roll | Chain] = {}
        self._under_way: list[str] = []

    def all(self) -> dict[str, Roll | Chain]:
        return {name: self.get(name) for name in self.keys}

    def get(self, name: str) -> Roll | Chain:
        if name not in self._built:
            self._under_way.append(name)
            keys = self.keys[name]
            self._built[name] = self._roll(name, keys) if isinstance(keys, RollKeys) else self._chain(name, keys)
            self._under_way.pop()
        return self._built[name]

    def _callees(self, names: Mapping[str, MechanicKeys]) -> dict[str, Callee]:
        return {
            call_name(name): Callee(partial(self._check_call, name), [*keys.takes, WITHIN.name, PLAY.name])
            for name, keys in names.items()
        }

    def _check_call(self, name: str, call: Call) -> ValueShape:
        if name in self._under_way:
            circle = " uses ".join([*self._under_way[self._under_way.index(name) :], name])
            advice = "For a rule that repeats, write a chain."
            raise ProbcalcError(f"this is circular: {circle}.", call.span, advice=advice)
        return queries.check_call(self.get(name), call)

    def _inputs(self, keys: MechanicKeys, reserved: Sequence[Input]) -> dict[str, Input]:
        inputs = {name: read_input(name, taken, self.keys) for name, taken in keys.takes.items()}
        keys.takes.check_free([spec.name for spec in reserved], _RESERVED)
        return inputs

    def _no_results(self, name: str, keys: MechanicKeys, kinds: Sequence[str]) -> ProbcalcError:
        advice = f"Add {' or '.join(kinds)}, as in {kinds[0]}.name = ..."
        if not any(kind in keys.entry.table() for kind in kinds):  # a variant may have misspelt the roll it changes
            advice = near_miss(name, sorted(self.keys.keys() - {name})) or advice
        return keys.entry.error("this has no results.", advice)

    def _roll(self, name: str, keys: RollKeys) -> Roll:
        inputs = self._inputs(keys, reserved=[DEPTH])
        bands, lets, titles = dict(keys.bands), dict(keys.let), {}
        if keys.lookup or keys.entries:
            bands = random_tables.bands_of(keys)
            titles = {entry: own.title for entry, own in keys.entries.items() if own.title}
        if keys.lookup:
            for names in (keys.let, keys.takes, keys.entries):
                names.check_free([subjects.LOOKUP], _RESERVED)
            lets[subjects.LOOKUP] = keys.lookup
        results = _results(keys, dict.fromkeys(bands, ResultKind.BAND))
        if not results:
            raise self._no_results(name, keys, [RollKeys.bands.name, RollKeys.flags.name, RollKeys.means.name])
        keys.let.check_free(inputs)
        shared = _mechanic(name, keys, self.keys, inputs=inputs, results=results)
        shared = replace(shared, lets=lets, titles={**titles, **shared.titles})
        roll = Roll(
            **vars(replace(shared, definitions={**bands, **shared.definitions})),
            gaps=random_tables.gaps_in(keys) if keys.lookup else "",
        )
        shapes = self._with_results(roll, self._with_inputs(roll) | choices.shapes_of(roll.choices), lets)
        asides = [*roll.labels.values(), *roll.conditions()]
        checking.check_all(asides, shapes, self.roll_callees)
        checking.check_added_lets(
            keys.let, [*roll.definitions.values(), *asides, *filter(None, [keys.lookup]), *_in_choices(roll)]
        )
        choices.check(roll, shapes, self.roll_callees)
        roll = replace(roll, shapes=shapes, ranges=random_tables.ranges_of(keys) if keys.lookup else {})
        choices.check_aim(roll, self.roll_callees)
        return self._with_rivals(roll)

    def _with_results(self, mechanic: Mechanic, names: Shapes, lets: Mapping[str, Node]) -> Shapes:
        """The shapes of the names, the lets and the results. A name or a let hides a result of the same name."""
        taken = {
            *mechanic.inputs,
            *lets,
            *(choice.name for choice in mechanic.choices),
            *(mechanic.start if isinstance(mechanic, Chain) else ()),
        }
        hidden = [node for name, node in mechanic.definitions.items() if name in taken]
        readable = {name: node for name, node in mechanic.definitions.items() if name not in taken}
        declared = queries.shapes_of_results(
            {name: kind for name, kind in mechanic.results.items() if name not in taken}
        )
        bands = [name for name in mechanic.bands if name in readable]
        shapes = checking.with_lets({**lets, **readable}, {**names, **declared}, self.roll_callees, bands=bands)
        checking.check_all(hidden, shapes, self.roll_callees)
        return {**shapes, **declared}

    def _with_rivals(self, roll: Roll) -> Roll:
        """Mark the bands and flags that write out like dice, so that a question which joins them fails."""

        def is_roll(node: Node) -> bool:
            if isinstance(node, Call) and node.name in self.roll_callees and node.name not in self.own.functions:
                return not means_builtin(node, self.roll_callees[node.name].inputs)
            is_hidden = isinstance(node, Name) and (node.name in roll.lets or node.name in roll.inputs)
            return rolls_own_dice(self.own, node) and not is_hidden

        tests = {name: node for name, node in roll.definitions.items() if roll.is_chance(name)}
        return replace(roll, definitions={**roll.definitions, **like_dice.with_rivals(tests, roll.bands, is_roll)})

    def _chain(self, name: str, keys: ChainKeys) -> Chain:
        inputs = self._inputs(keys, reserved=[DEPTH, WITHIN])
        results = _results(keys, dict.fromkeys(keys.ends, ResultKind.END))
        keys.totals.check_free([*results, *keys.start, *inputs], "another result, or the state, has this name.")
        results |= dict.fromkeys(keys.totals, ResultKind.MEAN)
        if not results:
            raise self._no_results(name, keys, [ChainKeys.ends.name, ChainKeys.means.name, ChainKeys.totals.name])
        if not keys.start or STEPS in results:
            raise keys.entry.error('a chain needs a state, as in start.xp = "0", and no result named steps.')
        keys.let.check_free([*inputs, *keys.start])
        keys.start.check_free(inputs)
        results[STEPS] = ResultKind.STEPS
        shared = _mechanic(name, keys, self.keys, inputs=inputs | {WITHIN.name: WITHIN}, results=results)
        chain = Chain(
            **vars(shared),
            start=dict(keys.start),
            next=keys.next.among(keys.start),
            ends=dict(keys.ends),
            totals=dict(keys.totals),
            reshuffle=self._reshuffle(keys),
        )
        chain = replace(chain, shapes=self._checked_chain(chain, keys.let))
        choices.check_aim(chain, self.roll_callees)
        return chain

    def _reshuffle(self, keys: ChainKeys) -> dict[str, Node]:
        decks = {*self.own.decks} - {*keys.takes, *keys.start, *keys.choose, *keys.let}
        decks |= {*fixed_decks(keys.let, changing=[*keys.start, *keys.choose])}
        return reshuffle_tests(keys.reshuffle, decks, {*keys.takes, *keys.start, *keys.choose, *keys.let})

    def _checked_chain(self, chain: Chain, lets: NamedEntries[Node]) -> Shapes:
        names = self._with_inputs(chain)
        checking.check_all(chain.start.values(), names, self.roll_callees)
        names = {**names, **dict.fromkeys(chain.start, PLAIN), **choices.shapes_of(chain.choices)}
        refusal = "a step cannot read this, which is known only at the end. To use it, count it in start and next."
        later = dict.fromkeys([*chain.totals, STEPS], ValueShape(refusal=refusal))
        in_a_step = checking.with_lets(lets, {**later, **names}, self.roll_callees)
        others = [*chain.ends.values(), *chain.next.values(), *chain.totals.values(), *chain.reshuffle.values()]
        others += [*chain.labels.values(), *chain.conditions()]
        checking.check_all(others, in_a_step, self.roll_callees)
        checking.check_added_lets(lets, [*others, *chain.definitions.values(), *_in_choices(chain)])
        choices.check(chain, in_a_step, self.roll_callees)
        shapes = self._with_results(chain, names, lets)
        # A total is what a question means by its name, though a step reads the let that it adds up.
        return {**shapes, **dict.fromkeys(chain.totals, PLAIN)}

    def _with_inputs(self, mechanic: Mechanic) -> dict[str, ValueShape]:
        return {**self.names, **checking.shapes_of(mechanic.readable_inputs())}


def _in_choices(mechanic: Mechanic) -> list[Node]:
    """The expressions that the choices and the aim of a roll or a chain read."""
    nodes = [node for choice in mechanic.choices for node in choice.nodes()]
    if mechanic.aim:
        nodes.append(mechanic.aim.node)
        nodes += [Name(mechanic.aim.node.span, name) for choice in mechanic.choices for name in choice.sees]
    return nodes


def _results(keys: MechanicKeys, first: dict[str, ResultKind]) -> dict[str, ResultKind]:
    results = dict(first)
    for kind, group in ((ResultKind.FLAG, keys.flags), (ResultKind.MEAN, keys.means)):
        group.check_free(results, "another result has this name.")
        results |= dict.fromkeys(group, kind)
    return results


def _mechanic(
    name: str,
    keys: MechanicKeys,
    every: Mapping[str, MechanicKeys],
    *,
    inputs: dict[str, Input],
    results: dict[str, ResultKind],
) -> Mechanic:
    keys.labels.check_free(results)
    state = keys.start if isinstance(keys, ChainKeys) else ()
    decks = keys.reshuffle if isinstance(keys, ChainKeys) else ()
    names = [*inputs, *keys.let, *state]
    chosen = choices.read_choices(keys, names)
    inputs = choices.with_play(inputs, chosen, [*names, *keys.choose, *results])
    return Mechanic(
        name=name,
        title=as_title(name) if keys.title is None else keys.title,
        inputs=inputs,
        results=results,
        titles=keys.titles.among([*inputs, *results, *keys.labels, *keys.let, *state, *keys.choose]),
        place=keys.entry.place,
        about=keys.about,
        lets=dict(keys.let),
        labels=dict(keys.labels),
        assumes=tuple(Assumption(key, each.text, each.when, each.short) for key, each in keys.assumes.items()),
        requires=requirements(keys.requires),
        better=keys.better.among(results),
        definitions={**keys.flags, **keys.means},
        shapes={},
        choices=chosen,
        aim=choices.read_aim(keys),
        words=choices.read_words(keys, [*names, *keys.choose, *decks], results, every),
    )


def reshuffle_tests(said: NamedEntries[Node], decks: set[str], names: set[str]) -> dict[str, Node]:
    """The test for each deck. Unless they are `names`, `always` is one that holds and `never` one that fails."""
    for name in said.keys() - decks:
        advice = near_miss(name, decks) or "Name one of [decks] or, in a chain, a let whose counts never change."
        raise said.entry.at(name).error("this is no deck that could be kept from step to step.", advice)
    tests = dict(said)
    for deck, test in tests.items():
        if isinstance(test, Name) and test.name not in names:
            if test.name not in ("always", "never"):
                raise ProbcalcError("unknown name.", test.span, advice='Write "never", "always" or a test.')
            tests[deck] = Literal(test.span, test.name == "always")
    return tests


def requirements(declared: Mapping[str, RequirementKeys]) -> tuple[Requirement, ...]:
    return tuple(Requirement(keys.text, keys.test) for keys in declared.values())
