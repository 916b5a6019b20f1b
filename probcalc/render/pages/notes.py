"""The lines around a table: which inputs are fixed, whether it is exact, and what it rests on."""

from collections.abc import Iterable, Mapping

from probcalc.answers.odds import Basis, Odds
from probcalc.errors import ProbcalcError
from probcalc.exact.estimate import Estimate, Figure
from probcalc.game.model.choices import PLAY
from probcalc.game.model.fights import Encounter
from probcalc.game.model.game import Game
from probcalc.game.model.inputs import Input, InputKind, Setting
from probcalc.game.model.layout import Figures
from probcalc.game.model.subjects import SubjectOutline
from probcalc.language import words
from probcalc.phrases import capitalised, counted
from probcalc.records import replace
from probcalc.render import figures
from probcalc.render.page import Data, Page, Paragraph, View
from probcalc.render.pages import headings

_MORE_DEPTH_TO_SUGGEST = 3
_NOTHING = ("0", "+0", "none", "never", "no", "false", "off")
_FEWEST_TO_GATHER = 4


def typed(roll: SubjectOutline, settings: Mapping[str, Setting]) -> str:
    """As in `stat=+1 helpers=0`."""
    return " ".join(f"{name}={roll.spec(name).typed(value)}" for name, value in settings.items())


def fixed_inputs(odds: Odds, view: View, *, only_asked: bool = False, beside: Odds | None = None) -> str:
    """The inputs that all rows share. A declared table leaves its defaults, and its labels, to its own note.

    `beside` is the other side of a comparison, to which an input may matter though it does not to this one.
    """
    first, roll = odds.rows[0], odds.roll
    unshared = set(odds.varying())
    if odds.layout.across and len(odds.rows) > 1:
        unshared.add(odds.layout.across)
    names = odds.asked if odds.name or only_asked or isinstance(roll, Encounter) else first.settings
    shared = {name: first.settings[name] for name in names if name not in unshared}
    if PLAY.name in shared and roll.spec(PLAY.name) == PLAY:  # a sentence of its own says how choices were made
        del shared[PLAY.name]
    rest = ""
    if view.brief:
        shared = {name: value for name, value in shared.items() if not _goes_without_saying(odds, name, beside)}
        shared, rest = _gathered(odds, shared)
    labels = {} if odds.name else _shared_labels(odds)
    if view.typed:
        line = ", ".join(filter(None, [typed(roll, shared), rest, *(f"{key} {labels[key]}" for key in labels)]))
        return with_question(line, odds.basis)
    shown = {name: roll.spec(name).printed(value) for name, value in shared.items()} | labels
    sentences = [
        "; ".join(f"{roll.heading(headings.of_setting(roll, name))}: {value}" for name, value in shown.items())
    ]
    if odds.basis.focus and not odds.name:
        sentences.insert(0, f"Of {headings.of_number(roll, odds.basis.focus, usual=odds.basis.focus)}")
    return " ".join(filter(None, [*(f"{sentence}." for sentence in sentences if sentence), condition(odds)]))


def condition(odds: Odds) -> str:
    return f"Given: {headings.of_name(odds.roll, odds.basis.given)}." if odds.basis.given else ""


def _goes_without_saying(odds: Odds, name: str, beside: Odds | None) -> bool:
    """Whether an input that nobody named plays no part, is the character's own, or is still at a default of nothing.

    The first input that does play a part is always stated, so that `stat=+0` shows what can be changed.
    """
    first, spec = odds.rows[0], odds.roll.spec(name)
    rows = [*odds.rows, *(beside.rows if beside else ())]
    is_picked = f"{name}_name" in first.settings
    is_changed = any(row.settings.get(name, first.settings[name]) != first.settings[name] for row in rows)
    if is_picked or is_changed or (name in odds.asked and name not in first.taken):
        return False
    inputs = [each for each in first.settings if each not in first.rule_columns]
    read = [each for each in inputs if not all(each in row.unread for row in rows)]
    if (name in inputs and name not in read) or name in odds.basis.lasting:
        return True
    return (bool(odds.name) or name not in read[:1]) and is_still_nothing(spec, first.settings[name])


def is_still_nothing(spec: Input, value: Setting) -> bool:
    """Whether it is at its default, and that adds nothing. The 0 of a named scale is a step like any other."""
    return value == spec.default and (spec.typed(value) in _NOTHING or (value == 0 and len(spec.names) == 1))


def _gathered(odds: Odds, inputs: dict[str, Setting]) -> tuple[dict[str, Setting], str]:
    """Where many dice were left at one default, a few words stand for them all."""
    left = [name for name in inputs if name not in odds.asked and name not in odds.rows[0].taken]
    dice = {name: inputs[name] for name in left if odds.roll.spec(name).kind is InputKind.DICE}
    if len(dice) < _FEWEST_TO_GATHER or len(set(dice.values())) > 1:
        return inputs, ""
    others = {name: value for name, value in inputs.items() if name not in dice}
    name, die = next(iter(dice.items()))
    return others, f"{die} for {name} and {len(dice) - 1} more"


def what_was_asked(odds: Odds, view: View) -> str:
    """As in `Check for Wren: skill=stealth, pool d8+d10.`"""
    title = odds.roll.title if odds.roll.name and view.brief else odds.title
    subject = f"{title} {odds.basis.cast}" if view.brief and odds.basis.cast else title
    inputs = fixed_inputs(odds, view)
    if not inputs:
        return f"{subject}."
    return f"{subject}. {inputs}." if ":" in subject else f"{subject}: {inputs}."


def with_question(inputs: str, basis: Basis) -> str:
    """The inputs as they are typed, with the number that is in focus and the test that is given."""
    parts = [inputs]
    if basis.focus:
        parts.append(f"about {basis.focus}")
    if basis.given:
        parts.append(f"given {basis.given}")
    return ", ".join(filter(None, parts))


def _shared_labels(odds: Odds) -> dict[str, Setting]:
    labels = odds.rows[0].labels
    return {name: value for name, value in labels.items() if all(row.labels[name] == value for row in odds.rows)}


def with_changed_rules(game: Game) -> str:
    """The game's name, as in `pbta, with full_at=11`."""
    return f"{game.name}, with {_listed(game.typed_changes())}" if game.changes else game.name


def _listed(changes: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={value}" for name, value in changes.items())


def exactness(shown: Iterable[Figure], odds: Odds, view: View) -> str:
    if errors := [figure.error for figure in shown if isinstance(figure, Estimate)]:
        bound = figures.bound(max(errors))
        if view.brief:
            return f"Not all exact (≈){cut(odds.basis, odds.depth, view)}: off by at most {bound}, a proven bound."
        marked = f"figures marked ≈, < or > may be off by up to {bound} before rounding, a proven bound"
        return f"Not all exact{cut(odds.basis, odds.depth, view)}: {marked}."
    needs_no_caveat = view.terminal or view.layout.figures is Figures.FRACTION
    exact = "Exact" if needs_no_caveat else "Exact before rounding"
    sentences = [f"{exact}{cut(odds.basis, odds.depth, view)}.", *odds.basis.cuts]
    if odds.basis.cuts and odds.depth is not None and view.is_on_a_screen:
        sentences.append(f"For longer explosions, give --depth {odds.depth + _MORE_DEPTH_TO_SUGGEST}.")
    return " ".join(sentences)


def cut(basis: Basis, depth: int | None, view: View) -> str:
    """What follows the word "Exact" if explosions were cut short."""
    if depth is None or not basis.explodes:
        return ""
    dice = {0: "do not explode", 1: "roll again at most once"}.get(depth, f"roll again at most {depth} times")
    option = f" (--depth {depth})" if view.terminal else ""
    return f", for dice that {dice}{option}"


def grounds(basis: Basis, view: View) -> list[str]:
    """The readings, assumptions and changed rules, as sentences."""
    if view.brief:
        basis = _in_short(_out_of_the_ordinary(basis), view)
    found = list(basis.taken)
    for node in {node.span.text: node for node in basis.typed}.values():
        which = f" {node.span.text}" if len(basis.typed) > 1 or basis.is_spoken else ""
        found.append(f"Read{which} as: {words.in_words(node)}.")
    found += [f"Read {node.span.text} as: {words.in_words(node)}." for node in basis.aside]
    found += dict.fromkeys(caution for node in (*basis.typed, *basis.aside) for caution in words.cautions(node))
    found += basis.cautions
    if basis.readings:
        switches = f" (--rule {', '.join(basis.readings)})" if view.terminal else ""
        found.append(f"Read as: {'; '.join(basis.readings.values())}{switches}.")
    found += basis.in_some_rows
    if assumed := assumptions(basis, is_for_print=not view.is_on_a_screen):
        found.append(f"Assumed: {'; '.join(assumed)}.")
    if basis.changed:
        found.append(f"Rules changed: {_listed(basis.changed)}.")
    return found


def assumptions(basis: Basis, *, is_for_print: bool) -> list[str]:
    """Print leaves out the words of an assumption that may now be false, but not the fact that there is one."""
    if not is_for_print:
        return [unconfirmed(text) if text in basis.unconfirmed else text for text in basis.assumed]
    sure = [text for text in basis.assumed if text not in basis.unconfirmed]
    if held := len(basis.assumed) - len(sure):
        return [*sure, f"the figures rest on {counted(held, 'assumption')} not yet confirmed for these rules"]
    return sure


def unconfirmed(assumption: str) -> str:
    return f"{assumption} (written before the change)"


def _out_of_the_ordinary(basis: Basis) -> Basis:
    """Without the usual readings, the sheets' gifts and the dice in plain words. Every warning stays."""
    echoed = basis.typed if basis.is_foreign else ()
    unechoed = [node for node in (*basis.typed, *basis.aside) if node not in echoed]
    cautions = dict.fromkeys(caution for node in unechoed for caution in words.cautions(node))
    changed = {
        rule: f"{value} ({basis.readings[rule]})" if rule in basis.readings else value
        for rule, value in basis.changed.items()
    }
    return replace(
        basis, taken=(), typed=echoed, aside=(), readings={}, changed=changed, cautions=(*cautions, *basis.cautions)
    )


def _in_short(basis: Basis, view: View) -> Basis:
    """Each assumption in its few words, and once in a run of the prompt. The order of play is stated every time."""
    said, ways = [], dict[str, list[str]]()
    for text in basis.assumed:
        short = basis.short.get(text, text)
        if text in basis.order_of_play:
            ways.setdefault(basis.order_of_play[text], []).append(short)
        else:
            said.append(unconfirmed(short) if text in basis.unconfirmed else short)
    if view.told:
        said = view.told.news(said)
    in_some_rows = basis.in_some_rows
    for text, short in basis.short.items():
        in_some_rows = tuple(sentence.replace(f"it is assumed that {text}", short) for sentence in in_some_rows)
    if order := "; ".join(" or ".join(each) for each in ways.values()):
        in_some_rows = (f"{capitalised(order)}.", *in_some_rows)
    return replace(basis, assumed=tuple(dict.fromkeys(said)), unconfirmed=(), in_some_rows=in_some_rows)


def failures(noun: str, failed: Mapping[str, ProbcalcError]) -> Page:
    return [Paragraph(f"The {noun} {name} could not be worked out: {error.message}") for name, error in failed.items()]


def data(basis: Basis) -> Data:
    given: Data = {"given": basis.given} if basis.given else {}
    in_full = replace(basis, assumed=tuple(assumptions(basis, is_for_print=False)), unconfirmed=())
    return given | {"notes": [*basis.cuts, *grounds(in_full, View())]}
