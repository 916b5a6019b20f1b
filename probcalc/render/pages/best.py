"""The page and the JSON of a best play."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from probcalc import usage
from probcalc.answers.best import Advice, Best, Guide, Guideline, Plain, Situation
from probcalc.exact.estimate import Estimate, difference, is_tied
from probcalc.game.model.choices import HABIT
from probcalc.game.model.subjects import Chain, Mechanic
from probcalc.phrases import capitalised, counted
from probcalc.records import replace
from probcalc.render import figures
from probcalc.render.page import (
    Cell,
    Data,
    Grid,
    Heading,
    Items,
    Label,
    Page,
    Paragraph,
    Quantity,
    Unit,
    View,
    paragraph,
)
from probcalc.render.pages import footnotes, headings, notes, pivot, values

_GUIDELINES_ON_A_SCREEN, _OF_A_LONG_GUIDE = 8, 5
_OPTIONS_ON_A_SCREEN = 10
_DIGITS_OF_A_MEAN = 3
"""Two options are often close."""


def page(answer: Best, view: View) -> Page:
    if view.flat:
        return [pivot.with_cut(_whole_policy(answer, view), answer.odds)]
    if view.layout.digits is None and _unit(answer) is Unit.NUMBER:
        view = replace(view, layout=replace(view.layout, digits=_DIGITS_OF_A_MEAN))
    blocks: Page = [Heading(answer.odds.title)] if view.in_print else []
    if answer.described:
        blocks += [block for advice in answer.advice for block in _now(answer, advice, view)]
        blocks += paragraph(answer.setting and f"As things stand: {answer.setting}.")
        if not (answer.now and view.brief and any(_is_list(each.guidelines) for each in answer.guides.values())):
            blocks += _guides(answer, view, lead="In any such situation" if answer.now else "")
    elif answer.advice or answer.opening:
        blocks += [*_opening(answer, view), _worth(answer, view), *_guides(answer, view, lead="From then on")]
    else:
        blocks += paragraph("" if answer.policy else "With these inputs there is never more than one option.")
        blocks += [*_guides(answer, view, lead=""), _worth(answer, view)]
    shown = [*answer.odds.values(), *([] if answer.gain is None else [answer.gain])]
    exact = notes.exactness(shown, answer.odds, view)
    footer = [notes.what_was_asked(answer.odds, view), exact, *notes.grounds(answer.odds.basis, view)]
    if view.in_print or view.has_chosen_note:
        footer = footnotes.of_odds(answer.odds, shown, view)
    return blocks + paragraph(*footer, aside=True)


def _unit(answer: Best) -> Unit:
    return pivot.unit(answer.odds.roll, answer.aim)


def figures_of(answer: Best) -> dict[str, Cell]:
    found: dict[str, Cell] = {"best": Quantity(answer.value, _unit(answer))}
    if answer.habit is not None and answer.gain is not None:
        found["habit"] = Quantity(answer.habit, _unit(answer))
        found["gain"] = Quantity(answer.gain, Unit.POINTS if _unit(answer) is Unit.CHANCE else Unit.CHANGE)
    return found


def _text(quantity: Cell, view: View) -> str:
    return figures.written(quantity, view.layout)


def _aim(answer: Best) -> str:
    """A name's own words are a clause about its amount, and no noun."""
    words = _words(answer, answer.aim)
    return capitalised(words) if words and "{}" not in words else headings.of_figures(answer.odds, answer.aim)


def _words(answer: Best, name: str) -> str:
    roll = answer.odds.roll
    return roll.words[name].text if isinstance(roll, Mechanic) and name in roll.words else ""


def _gain(answer: Best, best: Fraction | Estimate, other: Fraction | Estimate, view: View) -> str:
    gain = difference(other, best) if answer.maximize else difference(best, other)
    unit = Unit.POINTS if _unit(answer) is Unit.CHANCE else Unit.CHANGE
    return f"{'a gain' if answer.maximize else 'a saving'} of {_text(Quantity(gain, unit), view).replace('+', '', 1)}"


def _worth(answer: Best, view: View) -> Paragraph:
    best = f"{_aim(answer)}: {_text(_worth_cell(answer, answer.value), view)}"
    if not answer.policy:
        return Paragraph(f"{best}.")
    best += " with the best play"
    if answer.habit is None:
        return Paragraph(f"{best}.")
    habit = _words(answer, HABIT) or "habit"
    if answer.habit == answer.value:
        return Paragraph(f"{best}, and the same by {habit}.")
    gain = _gain(answer, answer.value, answer.habit, view)
    return Paragraph(f"{best}, against {_text(_worth_cell(answer, answer.habit), view)} by {habit}: {gain}.")


def _ranked(answer: Best, situation: Situation) -> list[tuple[Plain, Fraction | Estimate | None]]:
    """The option that is taken, and then the others from the best down."""
    sign = -1 if answer.maximize else 1
    return sorted(situation.worths.items(), key=lambda x: (x[0] != situation.best, x[1] is None, sign * _middle(x[1])))


def _margin(answer: Best, advice: Advice, view: View) -> str:
    """What the best option gains over the next."""
    (_, best), (option, other), *rest = _ranked(answer, advice.situation)
    if best is None or other is None:
        return ""
    if is_tied(best, other):
        return f"It is as good to {advice.options[option]}."
    return f"That is {_gain(answer, best, other, view)} over {'the next best' if rest else 'the other'} option."


def _opening(answer: Best, view: View) -> Page:
    if answer.advice:
        return paragraph("To begin:", answer.advice[0].says, _margin(answer, answer.advice[0], view))
    return _said(answer, answer.opening, view, lead="To begin")


def _guides(answer: Best, view: View, *, lead: str) -> Page:
    blocks = _said(answer, answer.guides, view, lead=lead)
    longest = max([len(guide.guidelines) for guide in answer.guides.values()], default=0)
    if any(guide.left_out or _shown(guide, view) != guide.guidelines for guide in answer.guides.values()):
        example = _example(answer)
        more = f" For more lines, add {usage.flag('explain')}." if view.terminal and _is_cut(longest, view) else ""
        blocks.append(Paragraph(f"If no line fits, describe your situation{example and f', as in {example}'}.{more}"))
    follows = isinstance(answer.odds.roll, Chain) or len(answer.guides) > 1
    if longest > 1 and follows and not answer.described:
        blocks += paragraph("The lines hold if you have followed them so far, and still have a choice.", aside=True)
    return blocks


def _example(answer: Best) -> str:
    """A situation as it is typed. The results of a roll that was seen cannot be."""
    roll, known = answer.odds.roll, answer.policy[len(answer.policy) // 2].known
    parts = tuple(f"{name}." for name in roll.lets) if isinstance(roll, Mechanic) else ()
    return " ".join(f"{name}={value}" for name, value in known.items() if value and not name.startswith(parts))


def _is_cut(lines: int, view: View) -> bool:
    return lines > _GUIDELINES_ON_A_SCREEN and (view.brief or (view.is_on_a_screen and not view.terminal))


def _shown(guide: Guide, view: View) -> tuple[Guideline, ...]:
    """The first lines settle the most situations, and hold without the others."""
    return guide.guidelines[:_OF_A_LONG_GUIDE] if _is_cut(len(guide.guidelines), view) else guide.guidelines


def _is_list(lines: Sequence[Guideline]) -> bool:
    return any(line.when for line in lines[1:])


def _said(answer: Best, guides: Mapping[str, Guide], view: View, *, lead: str) -> Page:
    """A line and what to do otherwise are a paragraph, and more lines are a list."""
    blocks: Page = []
    for choice, guide in guides.items():
        lines, title = _shown(guide, view), answer.odds.roll.heading(choice).lower()
        is_list = _is_list(lines)
        is_plain = not is_list and (_words(answer, choice) or all(title in line.says for line in lines))
        which = f"for {title}" if len(answer.guides) > 1 and not is_plain else ""
        parts = ["" if blocks else lead, which, "take the first line that fits" if is_list else ""]
        opening = capitalised(", ".join(filter(None, parts))) + ":" * any(parts)
        if is_list:
            blocks += [Paragraph(opening), Items([line.parts for line in lines])]
        elif not (opening or any(line.when for line in lines)) and blocks and isinstance(blocks[-1], Paragraph):
            blocks[-1:] = paragraph(blocks[-1].text, lines[0].says)
        else:
            blocks += paragraph(opening, *(line.says for line in lines))
    return blocks


def _now(answer: Best, advice: Advice, view: View) -> Page:
    options = _ranked(answer, advice.situation)
    shown = options[:_OPTIONS_ON_A_SCREEN] if view.terminal else options
    rows: list[list[Cell]] = [[capitalised(advice.options[x]), _worth_cell(answer, worth)] for x, worth in shown]
    blocks = [*paragraph(advice.says, _margin(answer, advice, view)), Grid(["Option", _aim(answer)], rows, view.layout)]
    if len(shown) < len(options):
        blocks.append(Paragraph(f"{counted(len(options) - len(shown), 'other option')} do no better."))
    return blocks


def _middle(worth: Fraction | Estimate | None) -> Fraction:
    return worth.value if isinstance(worth, Estimate) else worth or Fraction(0)


def _cell(value: Plain) -> Cell:
    return value if isinstance(value, str) else Label(figures.fraction(value), value)


def _worth_cell(answer: Best, worth: Fraction | Estimate | None) -> Cell:
    return figures.NEVER_ENDS if worth is None else Quantity(worth, _unit(answer))


def _whole_policy(answer: Best, view: View) -> Grid:
    names = list(dict.fromkeys(name for situation in answer.policy for name in situation.known))
    rows = [
        [
            each.choice,
            *(_cell(each.known.get(name, "")) for name in names),
            f"{answer.verbs[each.choice]} {each.best}" if each.choice in answer.verbs else _cell(each.best),
            _worth_cell(answer, each.worths[each.best]),
        ]
        for each in answer.policy
    ]
    return Grid(["choice", *names, "best", answer.aim], rows, view.layout)


def data(answer: Best) -> Data:
    odds = answer.odds
    row: Data = {"inputs": values.settings(odds.row.settings), "results": values.results(odds.row)}
    beside = {} if answer.habit is None or answer.gain is None else {"habit": answer.habit, "gain": answer.gain}
    row |= {"error": values.errors({**odds.row, **beside}), **values.results(beside)}
    guides = {choice: _guide_data(guide) for choice, guide in answer.guides.items()}
    about: Data = {"depth": odds.depth, "aim": {"maximize" if answer.maximize else "minimize": answer.aim}}
    plays: Data = {"guides": guides, "now": _situations(answer.now), "policy": _situations(answer.policy)}
    return about | {"rows": [row]} | plays | notes.data(odds.basis)


def _guide_data(guide: Guide) -> Data:
    lines = [{"when": line.when, "then": line.then, "says": line.says} for line in guide.guidelines]
    return {"lines": lines, "left_out": guide.left_out}


def _situations(situations: Iterable[Situation]) -> list[Data]:
    return [
        {
            "choice": each.choice,
            "known": values.settings(each.known),
            "best": values.setting(each.best),
            "options": [
                {"option": values.setting(option), "worth": None if worth is None else figures.exact(worth)}
                for option, worth in each.worths.items()
            ],
        }
        for each in situations
    ]
