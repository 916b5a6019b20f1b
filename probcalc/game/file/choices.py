"""Build and check the choices and the aim of a roll or a chain, and put a question's own in their place."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from probcalc import usage
from probcalc.engine.bind import checks
from probcalc.engine.bind.checks import PLAIN, TEST, ValueShape
from probcalc.engine.bind.per_die import DIE_NAMES
from probcalc.errors import ProbcalcError
from probcalc.game.file import checking
from probcalc.game.file.checking import Callees, Shapes
from probcalc.game.file.entries import Entry
from probcalc.game.file.inputs import read_input
from probcalc.game.file.keys import AimKeys, ChainKeys, ChoiceKeys, InputKeys, MechanicKeys, WordKeys
from probcalc.game.mdp.visibility import definitions_of, reached
from probcalc.game.model.choices import HABIT, PLAY, Aim, Between, Choice, Listed, OfDice, Words
from probcalc.game.model.inputs import Input, items_of, outside_brackets
from probcalc.game.model.subjects import Chain, Mechanic, Roll, Steering
from probcalc.language import tree
from probcalc.language.pasted import canonical
from probcalc.language.tree import Literal, Name, Node
from probcalc.phrases import one_line, quoted, suggestion
from probcalc.records import replace

_AIM_ADVICE = 'Write aim.maximize = "..." or aim.minimize = "...".'


def read_choices(keys: MechanicKeys, taken: Collection[str]) -> tuple[Choice, ...]:
    """The choices of a roll or a chain, in order. `taken` are its other names."""
    keys.choose.check_free(taken)
    found: list[Choice] = []
    can_be_seen = [*keys.let, *keys.takes, *keys.choose]
    state = list(keys.start) if isinstance(keys, ChainKeys) else []
    for name, own in keys.choose.items():
        options = _options(own, can_be_seen)
        listed = own.sees.words_among([*can_be_seen, *state])
        sees = [seen for seen in listed if seen not in state]
        if isinstance(options, OfDice):
            sees.append(options.pool)
        new = [name for name in dict.fromkeys(sees) if not any(name in earlier.sees for earlier in found)]
        habit = _as_option(own.habit, options, [*taken, *can_be_seen])
        choice = Choice(name, options, tuple(new), only=own.only, habit=habit, place=own.entry.place)
        found.append(replace(choice, listed=listed) if own.sees.given else choice)
    return tuple(found)


def _as_option(rule: Node | None, options: Listed | OfDice, names: Collection[str]) -> Node | None:
    """The rule, with a bare option read as that word: a shell would take its quotes away."""
    if isinstance(rule, Name) and rule.name in _shape(options).words and rule.name not in names:
        return Literal(rule.span, rule.name)
    return rule


def read_aim(keys: MechanicKeys) -> Aim | None:
    if keys.choose and keys.aim is None:
        raise keys.entry.error("a choice needs an aim.", _AIM_ADVICE)
    return aim_of(keys.aim)


def aim_of(keys: AimKeys | None) -> Aim | None:
    if keys is None:
        return None
    nodes = [node for node in (keys.maximize, keys.minimize) if node]
    if len(nodes) != 1:
        raise keys.entry.error("expected one aim.", _AIM_ADVICE)
    return Aim(nodes[0], maximize=keys.maximize is not None, text=nodes[0].span.written)


def read_words(
    keys: MechanicKeys, names: Collection[str], results: Collection[str], mechanics: Mapping[str, MechanicKeys]
) -> dict[str, Words]:
    """A variant inherits no words for what it has removed or defined anew, since they may no longer be true."""
    found, names = {}, [*names, *results]
    for name, own in keys.words.items():
        defining = [keys.let.entry.at(name)]
        if name == HABIT:
            defining += [choice.at(ChoiceKeys.habit) for choice in keys.choose.values()]
        is_known = name == HABIT or name in names or name.partition(".")[0] in names
        if own.entry.is_inherited and (not is_known or any(entry.is_set_by_variant for entry in defining)):
            continue
        if not is_known:
            raise own.entry.as_unknown_key([*names, HABIT])
        if own.text and "{}" not in own.text and name not in (HABIT, *results):
            raise own.entry.error("this does not say where the amount goes.", 'Mark it, as in "you have {} left".')
        found[name] = _words(own, mechanics)
    return found


def _words(keys: WordKeys, mechanics: Mapping[str, MechanicKeys]) -> Words:
    if bool(keys.like) != bool(keys.named):
        advice = 'Write both, as in like = "check.difficulty" and named = "on a {} task,".'
        raise keys.entry.error("like gives names to the numbers, and named says them.", advice)
    scale = read_input("", InputKeys(keys.entry.holding({"like": keys.like})), mechanics).names if keys.like else {}
    named = {str(number): keys.named.replace("{}", name) for name, number in scale.items()}
    return Words(keys.text, named | {canonical(value): text for value, text in keys.of_value.items()})


def with_play(inputs: Mapping[str, Input], choices: Sequence[Choice], taken: Collection[str]) -> dict[str, Input]:
    """The inputs, with the one that switches to the habits if each choice has a habit."""
    if choices and all(choice.habit for choice in choices) and PLAY.name not in taken:
        return {**inputs, PLAY.name: PLAY}
    return dict(inputs)


def _options(keys: ChoiceKeys, names: Collection[str]) -> Listed | OfDice:
    given = [entry for entry in (keys.among, keys.keep, keys.reroll) if entry.given]
    if len(given) != 1:
        advice = 'Write from = "0..2", from = ["stay", "go"], keep = "dice" or reroll = "dice".'
        raise keys.entry.error("a choice needs one kind of options.", advice)
    if not keys.among.given:
        return OfDice(given[0].word_among(names), rerolls=keys.reroll.given, least=keys.at_least, most=keys.at_most)
    if keys.at_least or keys.at_most:
        raise keys.entry.error("at_least and at_most count dice.", "For numbers, change the range, or use only.")
    return Listed(tuple(_items(keys.among)))


def _items(entry: Entry) -> Iterator[Node | Between]:
    """The options under `from`. A list holds plain numbers and words, and text holds expressions and ranges."""
    if isinstance(entry.value, list) and entry.value:
        for item in entry.value:
            is_word = isinstance(item, str)
            node = entry.holding("0" if is_word else item).expression()
            yield Literal(node.span, one_line(canonical(item))) if is_word else node
        return
    if not isinstance(entry.value, str):
        raise entry.error('expected a list, or numbers in quotes, as in "0..left".')
    for item in map(str, items_of(canonical(entry.value))):
        dots = outside_brackets(item).find("..")
        if dots < 0:
            yield entry.holding(item).expression()
        else:
            low, high = item[:dots], item[dots:].removeprefix("..")
            yield Between(entry.holding(low).expression(), entry.holding(high).expression())


def shapes_of(choices: Sequence[Choice]) -> dict[str, ValueShape]:
    return {choice.name: _shape(choice.options) for choice in choices}


def _shape(options: Listed | OfDice) -> ValueShape:
    if isinstance(options, OfDice) or not all(isinstance(item, Literal) for item in options.items):
        return PLAIN
    words = [item.value for item in options.items if isinstance(item, Literal) and isinstance(item.value, str)]
    return TEST if options.is_yes_or_no else checks.of_words(words)


def check(mechanic: Mechanic, in_a_step: Shapes, callees: Callees) -> None:
    """The names in the choices, and that nothing is read before it has happened."""
    definitions = definitions_of(mechanic) if mechanic.choices else {}
    names = [choice.name for choice in mechanic.choices]
    for stage, choice in enumerate(mechanic.choices):
        for node in choice.nodes():
            is_rule = node in (choice.habit, choice.fixed)
            of_a_die = dict.fromkeys(DIE_NAMES, PLAIN) if is_rule and isinstance(choice.options, OfDice) else {}
            checks.check(node, {**in_a_step, **of_a_die}, callees)
            if is_rule:
                checks.check_word(in_a_step[choice.name].words, node)
            to_come = names[stage + 1 :] if node is choice.only else names[stage:]
            if later := reached(tree.names_in([node]), definitions).intersection(to_come):
                cause = f"this needs {min(later)}, which has not been chosen yet."
                raise ProbcalcError(cause, node.span, advice="The choices are made in the order of the file.")
        for name in choice.sees:
            if later := reached([name], definitions).intersection(names[stage:]):
                cause = f"{name} comes after {min(later)} is chosen, so the player cannot have seen it yet."
                advice = "Take it out of sees, or choose later: the choices are made in the order of the file."
                raise ProbcalcError(cause, advice=advice, place=choice.place)
    outside = [*mechanic.labels.values(), *(mechanic.ends.values() if isinstance(mechanic, Chain) else ())]
    for node in outside:
        if chosen := reached(tree.names_in([node]), definitions).intersection(names):
            advice = "Keep it in the state first." if isinstance(mechanic, Chain) else "Make it a mean."
            raise ProbcalcError(f"this cannot read {min(chosen)}, which is chosen.", node.span, advice=advice)


def check_aim(mechanic: Mechanic, callees: Callees) -> None:
    if mechanic.aim and not (isinstance(mechanic.aim.node, Name) and mechanic.aim.node.name in mechanic.results):
        checking.check_all([mechanic.aim.node], mechanic.shapes, callees)


def steered(mechanic: Roll | Chain, steering: Steering, callees: Callees) -> Roll | Chain:
    if steering == Steering():
        return mechanic
    names = [choice.name for choice in mechanic.choices]
    if not names:
        advice = f"Leave out {usage.option('play' if steering.rules else 'maximize')}, or give it one with choose."
        raise ProbcalcError(f"{mechanic.name} holds no choices.", advice=advice)
    for name in steering.rules:
        if name not in names:
            raise ProbcalcError(f"{mechanic.name} has no choice {quoted(name)}.", advice=suggestion(name, names))
    choices = tuple(
        replace(choice, fixed=_as_option(steering.rules.get(choice.name), choice.options, mechanic.shapes))
        for choice in mechanic.choices
    )
    mechanic = replace(mechanic, choices=choices, aim=steering.aim or mechanic.aim)
    check(mechanic, mechanic.shapes, callees)
    check_aim(mechanic, callees)
    return mechanic
