"""The note under a printed table, at the length that the designer chose.

However short it is, it states a cut, a bound and a condition: without those the figures would be wrong.
"""

from collections.abc import Iterable, Sequence

from probcalc.answers.odds import Basis, Odds
from probcalc.exact.estimate import Estimate, Figure
from probcalc.game.model.layout import Footnote
from probcalc.phrases import capitalised
from probcalc.records import replace
from probcalc.render.page import View
from probcalc.render.pages import notes


def of_odds(odds: Odds, shown: Sequence[Figure], view: View) -> list[str]:
    own = odds.note if view.layout.note is None else view.layout.note
    never_hidden, in_words = caveat(shown, odds, view), replace(view, typed=False)
    match view.layout.footnote:
        case Footnote.NONE:
            return [notes.condition(odds), never_hidden]
        case Footnote.OWN:
            return [own, notes.condition(odds), never_hidden]
        case Footnote.SHORT:
            fixed = notes.fixed_inputs(odds, in_words, only_asked=True)
            return [own, fixed, *_as_rules(odds.basis, view), never_hidden]
    fixed = notes.fixed_inputs(odds, in_words)
    return [own, fixed, *notes.grounds(odds.basis, view), notes.exactness(shown, odds, view)]


def chosen(full: Sequence[str], view: View, *, caveat: str, basis: Basis) -> list[str]:
    """For a page that states its inputs and its condition above its figures. `full` is all that it could say."""
    own = view.layout.note or ""
    match view.layout.footnote:
        case Footnote.NONE:
            return [caveat]
        case Footnote.OWN:
            return [own, caveat]
        case Footnote.SHORT:
            return [own, *_as_rules(basis, view), caveat]
    return [own, *full]


def caveat(shown: Sequence[Figure], odds: Odds, view: View) -> str:
    """The bound and the cut, if there is either."""
    is_bounded = any(isinstance(figure, Estimate) for figure in shown)
    is_cut = notes.cut(odds.basis, odds.depth, view) or odds.basis.cuts
    return notes.exactness(shown, odds, view) if is_bounded or is_cut else ""


def sentences(clauses: Iterable[str]) -> list[str]:
    """The meanings of rules, each said as a rule is."""
    return [capitalised(text) if text.endswith((".", "!", "?")) else f"{capitalised(text)}." for text in clauses]


def _as_rules(basis: Basis, view: View) -> list[str]:
    """A reading is the book's own rule, and needs saying only where the table departs from it."""
    departures = [meaning for rule, meaning in basis.readings.items() if rule in basis.changed]
    changed = {rule: value for rule, value in basis.changed.items() if rule not in basis.readings}
    rest = replace(basis, readings={}, assumed=(), changed=changed, typed=(), aside=())
    assumed = notes.assumptions(basis, is_for_print=not view.is_on_a_screen)
    return [*sentences([*departures, *assumed]), *notes.grounds(rest, view)]
