"""What a change does to each result, as a note for playtesters and as JSON."""

import shlex
from collections.abc import Iterable, Sequence
from itertools import count

from probcalc import usage
from probcalc.answers.diff import Compared
from probcalc.answers.edits import Effect, Example, Revision, Shift
from probcalc.exact.estimate import Estimate, Figure
from probcalc.game.model.cases import WITHIN
from probcalc.game.model.subjects import SubjectOutline
from probcalc.phrases import capitalised, joined
from probcalc.records import replace
from probcalc.render import figures
from probcalc.render.page import Code, Data, Heading, Page, Paragraph, Quantity, Rank, View
from probcalc.render.pages import headings, pivot, values

_MOST_DECIMALS = 6


def moves(revision: Revision, view: View, *, tables_moved: bool = False) -> Page:
    """A sentence for each result that moves, comes or goes."""
    page = _told([effect for effect in revision.effects if effect.verdict.moves], revision, view)
    shared = [
        each for each in revision.effects if each.roll in revision.before.rolls and each.roll in revision.after.rolls
    ]
    for lead, verdict in (("New results", Shift.ADDED), ("Results that are gone", Shift.REMOVED)):
        if found := [effect for effect in shared if effect.verdict is verdict]:
            page.append(Paragraph(f"{lead}: {_named(found, revision)}."))
    if not page and shared:
        is_proved = all(effect.verdict is Shift.SAME for effect in shared)
        results = "result of a roll or a chain" if revision.reaches_fights else "result"
        page = [Paragraph(f"No {results} moves, for any input." if is_proved else "No result was found to move.")]
        if tables_moved and is_proved:
            page = [Paragraph("Figures in the tables move, as below. The rolls behind them are as they were.")]
    return [Heading("What moves", Rank.PART), *page] if page else []


def unmoved(revision: Revision) -> Page:
    page: Page = []
    if same := [effect for effect in revision.effects if effect.verdict is Shift.SAME]:
        page += [Heading("Proved unchanged, for every input", Rank.PART), Paragraph(f"{_named(same, revision)}.")]
    if undecided := _undecided(revision.effects, revision):
        page += [Heading("Undecided: no move was found, and no proof", Rank.PART), *undecided]
    return page


def beyond(part: Compared, revision: Revision, view: View) -> Page:
    """What the change does to one roll that its rows do not show."""
    hidden = [effect for effect in revision.effects if effect.verdict.moves and not _is_shown(effect, part)]
    elsewhere = [
        effect
        for effect in revision.effects
        if effect not in hidden and any(not _is_a_row(example, part) for example in effect.examples)
    ]
    page = _told(hidden, revision, view)
    if elsewhere:
        verb = "moves" if len(elsewhere) == 1 else "move"
        page.append(Paragraph(f"{joined(_titles(elsewhere, revision), 'and')} also {verb} with other inputs."))
    if same := [each for each in revision.effects if each.verdict is Shift.SAME and each.result in part.before]:
        page.append(Paragraph(f"Proved unchanged, for every input: {', '.join(_titles(same, revision))}."))
    if undecided := [each for each in revision.effects if each.verdict is Shift.UNDECIDED]:
        page.append(Paragraph(f"No move was found, and no proof: {', '.join(_titles(undecided, revision))}."))
    return [Heading("Beyond these rows", Rank.PART), *page] if page else []


def _is_shown(effect: Effect, part: Compared) -> bool:
    """Whether the rows show the result moving, in each way that it does."""
    sides = [(row.before[effect.result], row.after[effect.result]) for row in part.rows if effect.result in row.change]
    ways = {_rises(before, after) for before, after in sides if before != after}
    return ways >= {_rises(example.before, example.after) for example in effect.examples}


def _is_a_row(example: Example, part: Compared) -> bool:
    defaults = {name: spec.default for name, spec in part.before.roll.inputs.items()}
    return any(defaults | dict(example.inputs) == defaults | dict(row.before.settings) for row in part.rows)


def _rises(before: Figure, after: Figure) -> bool:
    first, second = (figure.value if isinstance(figure, Estimate) else figure for figure in (before, after))
    return second > first


def _by_roll(effects: Iterable[Effect]) -> dict[str, list[Effect]]:
    found: dict[str, list[Effect]] = {}
    for effect in effects:
        found.setdefault(effect.roll, []).append(effect)
    return found


def _roll(effect: Effect, revision: Revision) -> SubjectOutline:
    return (revision.before if effect.verdict is Shift.REMOVED else revision.after).rolls[effect.roll]


def _titles(effects: Iterable[Effect], revision: Revision) -> list[str]:
    return [headings.of_result(_roll(effect, revision), effect.result) for effect in effects]


def _named(effects: Iterable[Effect], revision: Revision) -> str:
    """As in `Rest, Move (Miss, Trouble)`, where a roll's title alone stands for all its results."""
    every, texts = _by_roll(revision.effects), []
    for name, own in _by_roll(effects).items():
        results = "" if len(own) == len(every[name]) else f" ({', '.join(_titles(own, revision))})"
        texts.append(_roll(own[0], revision).title + results)
    return ", ".join(texts)


def _undecided(effects: Iterable[Effect], revision: Revision) -> Page:
    by_reason: dict[str, list[Effect]] = {}
    for effect in effects:
        if effect.verdict is Shift.UNDECIDED:
            by_reason.setdefault(effect.reason.removesuffix("."), []).append(effect)
    return [Paragraph(f"{_named(own, revision)}: {reason}.") for reason, own in by_reason.items()]


def _told(effects: Iterable[Effect], revision: Revision, view: View) -> Page:
    page: Page = []
    for name, own in _by_roll(effects).items():
        page += [Paragraph(_sentences(effect, revision.after.rolls[name], view)) for effect in own]
        page.append(Code("\n".join(_commands(own, revision))))
    return page


def _sentences(effect: Effect, roll: SubjectOutline, view: View) -> str:
    up, down = ("likelier", "less likely") if roll.is_chance(effect.result) else ("higher", "lower")
    plainest, *others = effect.examples
    shown = [plainest]
    if effect.verdict is Shift.BOTH:
        way = f"{up} with some inputs, and {down} with others"
        shown += [
            each for each in others if _rises(each.before, each.after) != _rises(plainest.before, plainest.after)
        ][:1]
    else:
        way, other = (up, down) if effect.verdict is Shift.HIGHER else (down, up)
        way += f" (proved never {other})" if effect.proved else f" (never seen {other})"
    texts = [f"{roll.title}: {headings.of_result(roll, effect.result)} is {way}."]
    texts += [capitalised(_example(example, roll, effect.result, view)) + "." for example in shown]
    if effect.largest and effect.largest not in shown:
        texts.append(f"Largest found, {_example(effect.largest, roll, effect.result, view)}.")
    return " ".join(texts)


def _example(example: Example, roll: SubjectOutline, result: str, view: View) -> str:
    """As in `with Helpers 2, within 5 rolls: 18.1% → 51.7%`. It has as many decimals as it takes to show a move."""
    sides = [Quantity(figure, pivot.unit(roll, result)) for figure in (example.before, example.after)]
    for digits in range(view.layout.decimals, max(view.layout.decimals, _MOST_DECIMALS) + 1):
        before, after = (figures.written(side, replace(view.layout, digits=digits)) for side in sides)
        if before != after:
            break
    case = case_in_words(roll, example) or ("by default" if roll.readable_inputs() else "")
    return f"{case}: {before} → {after}" if case else f"{before} → {after}"


def case_in_words(roll: SubjectOutline, example: Example) -> str:
    """The inputs that the example names, by their titles."""
    inputs = dict(example.inputs)
    steps = inputs.pop(WITHIN.name) if WITHIN.name in inputs and roll.spec(WITHIN.name).role is WITHIN.role else None
    named = [f"{roll.heading(name)} {roll.spec(name).typed(value)}" for name, value in inputs.items()]
    texts = [f"with {joined(named, 'and')}"] if named else []
    if steps is not None:
        noun = roll.titles.get(WITHIN.name, "steps").lower()
        texts.append(f"within {steps} {noun.removesuffix('s') if steps == 1 else noun}")
    return ", ".join(texts)


def _commands(effects: Sequence[Effect], revision: Revision) -> list[str]:
    """Those that show the largest changes in some results of one roll."""
    before, after = revision.before, revision.after
    options = [word for name, value in after.typed_changes().items() for word in ("--rule", f"{name}={value}")]
    if revision.depth is not None:
        options += ["--depth", str(revision.depth)]
    start = ["probcalc", "diff", before.reference]
    if before.reference != after.reference and usage.is_the_page():  # its box cannot name a file's earlier text
        start = ["probcalc", "odds", after.reference]
    elif before.reference != after.reference or not after.changes:
        options = ["--to", after.reference, *options]
    cases: dict[tuple[str, ...], list[str]] = {}
    for effect in effects:
        inputs = (effect.largest or effect.examples[0]).inputs
        cases.setdefault(tuple(f"{name}={value}" for name, value in inputs.items()), []).append(effect.result)
    return [shlex.join([*start, effects[0].roll, *results, *inputs, *options]) for inputs, results in cases.items()]


def unshown(revision: Revision, view: View) -> Page:
    """The moves that no table shows and, for the designer, a table that would show the first."""
    import json  # a simple question does not wait for it

    effects = [effect for effect in revision.effects if (effect.roll, effect.result) in revision.unshown]
    if not effects:
        return []
    text = f"No table shows the change in {_named(effects, revision)}."
    if not view.is_on_a_screen:
        return [Paragraph(text)]
    first = effects[0]
    names = (f"{first.roll}-{number}" for number in count(1))
    name = next(name for name in names if name not in revision.after.tables)
    inputs = values.settings(first.examples[0].inputs)
    lines = [f"[tables.{name}]", f'of = "{first.roll}"', f'show = ["{first.result}"]']
    lines += [f"rows.{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in inputs.items()]
    return [Paragraph(f"{text} To add one, end your file with:"), Code("\n".join(lines))]


def figures_of(effects: Iterable[Effect]) -> list[Figure]:
    return [figure for effect in effects for example in effect.examples for figure in (example.before, example.after)]


def caveat(revision: Revision | None) -> str:
    """The bound and the cut of the examples, for where no table's note states them."""
    if revision is None:
        return ""
    texts = [] if revision.depth is None else [f"Explosions are cut at depth {revision.depth}."]
    if errors := [figure.error for figure in figures_of(revision.effects) if isinstance(figure, Estimate)]:
        texts.append(f"Not all exact: some figures may be off by up to {figures.bound(max(errors))}, a proven bound.")
    return " ".join(texts)


def data(effect: Effect) -> Data:
    return {
        "roll": effect.roll,
        "result": effect.result,
        "verdict": effect.verdict,
        "proved": effect.proved,
        "examples": list(map(_example_data, effect.examples)),
        "largest": _example_data(effect.largest) if effect.largest else None,
        "reason": effect.reason,
    }


def _example_data(example: Example) -> Data:
    sides = {"before": example.before, "after": example.after}
    return {"inputs": values.settings(example.inputs), **values.results(sides), "error": values.errors(sides)}
