"""The page and the JSON of closed forms."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from math import inf
from typing import Any

from probcalc.answers.formula import FormulaRow, Formulas, Piece
from probcalc.exact.quotients import Quotient
from probcalc.exact.recurrences import ClosedForm
from probcalc.lazy import sympy
from probcalc.records import replace
from probcalc.render import figures
from probcalc.render.page import Cell, Data, Equation, Grid, Heading, Label, Page, Paragraph, Quantity, View, paragraph
from probcalc.render.pages import footnotes, headings, notes, pivot, values
from probcalc.render.pages.bins import Bin

Sympy = Any
_LONGEST_LINE = 56
"""In characters, as a formula is typed. A longer one may not fit across an A5 page."""


class _PlainPrinter:
    """Writes each part of a closed form as a polynomial times a power, which sympy's printers would merge."""

    def __init__(self, variable: str) -> None:
        self.variable = variable

    def formula(self, row: FormulaRow) -> str:
        if row.powers is None:
            return self.shown(row.expression)
        top, *under = self.parts(row)
        return self.quotient(top, *under) if under else top

    def quotient(self, top: str, bottom: str) -> str:
        return f"({top}) / ({bottom})"

    def parts(self, row: FormulaRow) -> list[str]:
        """Its one sum, or the two of a quotient."""
        if row.powers:
            return [self._sum(form) for form in (row.powers.top, row.powers.bottom) if form is not None]
        top, bottom = row.expression.as_numer_denom()
        return [self.shown(top)] if bottom == 1 else [self.shown(top), self.shown(bottom)]

    def _sum(self, form: ClosedForm) -> str:
        n = sympy.Symbol(self.variable)
        text = ""
        for ratio, scales in form.parts:
            scale = sympy.factor_terms(sympy.Add(*(c * n**k for k, c in enumerate(scales))))
            if scale.could_extract_minus_sign() and not scale.is_Add:
                text += " - " if text else "-"
                scale = -scale
            elif text:
                text += " + "
            text += self._part(scale, ratio)
        return text or "0"

    def _part(self, scale: Sympy, ratio: Sympy) -> str:
        if ratio == 1:
            return self.shown(scale)
        return self.power(ratio) if scale == 1 else self.factor(scale) + self.power(ratio)

    def operand(self, expression: Sympy) -> str:
        is_simple = expression.is_Symbol or (expression.is_Integer and expression > 0)
        return self.shown(expression) if is_simple else self.bracketed(self.shown(expression))

    def shown(self, expression: Sympy) -> str:
        return str(expression)

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def factor(self, scale: Sympy) -> str:
        return f"{self.operand(scale)}*"

    def power(self, ratio: Sympy) -> str:
        return f"{self.operand(ratio)}**{self.variable}"


class _Latex(_PlainPrinter):
    @property
    def _word(self) -> str:
        return self.variable if len(self.variable) == 1 else r"\mathit{" + self.variable.replace("_", r"\_") + "}"

    def shown(self, expression: Sympy) -> str:
        return str(sympy.latex(expression, symbol_names={sympy.Symbol(self.variable): self._word}))

    def quotient(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def bracketed(self, text: str) -> str:
        return rf"\left({text}\right)"

    def factor(self, scale: Sympy) -> str:
        return self.operand(scale) if scale.is_Add else f"{self.shown(scale)} "

    def power(self, ratio: Sympy) -> str:
        return f"{self.operand(ratio)}^{{{self._word}}}"


def equation(row: FormulaRow, variable: str) -> Equation:
    text = _PlainPrinter(variable).formula(row).replace("**", "^").replace(")*(", ")(")
    parts = tuple(part.replace("**", "^") for part in _PlainPrinter(variable).parts(row))
    is_long = max(map(len, parts)) > _LONGEST_LINE
    latex = _breakable(_Latex(variable).parts(row)) if is_long else _Latex(variable).formula(row)
    return Equation(text, latex, variable=variable, parts=parts, is_long=is_long)


def _breakable(parts: list[str]) -> str:
    """No line can break inside a fraction, nor between brackets that take their size from what they hold."""
    whole = parts[0] if len(parts) == 1 else r"\biggl({}\biggr) \bigg/ \allowbreak \biggl({}\biggr)".format(*parts)
    return re.sub(r"\\(left|right)(?=[()])", lambda side: rf"\bigg{side[1][0]}", whole)


def _subject(answer: Formulas, view: View) -> str:
    if not answer.rows[0].pieces:
        return "generating function"
    result = headings.of_name(answer.roll, answer.result) if view.in_print else answer.result
    return f"{result} as a formula in {answer.variable}"


def _inputs(answer: Formulas, row: FormulaRow, view: View) -> list[str]:
    roll, basis = answer.roll, answer.basis
    if not view.in_print:
        shown = dict(row.settings)
        for name in list(shown)[1:] if view.brief else ():
            if all(notes.is_still_nothing(roll.spec(name), each.settings[name]) for each in answer.rows):
                del shown[name]
        return [notes.with_question(notes.typed(roll, shown), basis)]
    fixed = "; ".join(f"{roll.heading(name)}: {roll.spec(name).printed(value)}" for name, value in row.settings.items())
    return footnotes.sentences(filter(None, [fixed, notes.with_question("", basis)]))


def page(answer: Formulas, view: View) -> Page:
    variable, first = answer.variable, answer.rows[0]
    if view.flat:
        return [Grid([*first.settings, "formula", "from"], [_flat_row(row, variable) for row in answer.rows])]
    blocks: Page = [Heading(f"{answer.title}: {_subject(answer, view)}")]
    for row in answer.rows:
        blocks += paragraph(*_inputs(answer, row, view))
        is_one_line = len(row.pieces) < 2 and not re.search("floor|Mod|oo", str(row.expression))
        blocks += [equation(row, variable)] if is_one_line else _tables(answer, row, view)
        blocks.append(Paragraph(_meaning(answer, row, view)))
    cut = notes.cut(answer.basis, answer.depth, view)
    exact = f"Exact{cut}."
    full = [exact, *notes.grounds(answer.basis, view)]
    return blocks + paragraph(
        *footnotes.chosen(full, view, caveat=exact if cut else "", basis=answer.basis), aside=True
    )


def _tables(answer: Formulas, row: FormulaRow, view: View) -> Page:
    """The pieces, and then what each letter in them stands for, by the remainder that the variable leaves."""
    variable, unit = answer.variable, pivot.unit(answer.roll, answer.result)
    letters: dict[int, dict[str, Sequence[Sympy]]] = {}
    names = (name for name in map(str, sympy.numbered_symbols("c", start=1)) if name != variable)

    def lettered(cases: Sequence[Sympy]) -> Sympy:
        letters.setdefault(len(cases), {})[name := next(names)] = cases
        return sympy.Symbol(name)

    rows: list[list[Cell]] = []
    for piece in row.pieces:
        expression = piece.expression(variable, lettered)
        figure = piece.at(piece.low or piece.high or 0) if expression.is_number else None
        stretch = Bin(-inf if piece.low is None else piece.low, inf if piece.high is None else piece.high)
        rows.append([str(stretch), _typed(expression), "" if figure is None else Quantity(figure, unit)])
    below: Page = []
    if (form := row.pieces[-1].powers) and any(ratio != 1 for ratio in form.top.ratios):
        # A sum of powers can be too long for a cell, and as an equation it can break across lines.
        rows[-1][1] = "the formula below"
        below = [equation(replace(row, pieces=row.pieces[-1:]), variable)]
    result = headings.of_name(answer.roll, answer.result) if view.in_print else answer.result
    width = 3 if any(cells[2] for cells in rows) else 2
    headers: list[Cell] = [variable, result, "about"]
    blocks: Page = [Grid(headers[:width], [cells[:width] for cells in rows]), *below]
    for period, own in letters.items():
        table: list[list[Cell]] = [[Label(str(at), at), *(_typed(c[at]) for c in own.values())] for at in range(period)]
        blocks.append(Grid([f"remainder of {variable} / {period}", *own], table))
    return blocks


def _typed(expression: Sympy) -> str:
    if expression.is_infinite:
        return "infinite"
    if expression.is_polynomial() and not expression.is_number:
        expression = sympy.factor(expression)
    return str(expression).replace("**", "^")


def _rate(piece: Piece, variable: str) -> str:
    """How fast an exploding die's chance falls far out, where the slowest of its waves is all that is left."""
    form = piece.form
    if not isinstance(form, Quotient) or form.bottom or not (falling := [w for w in form.top.waves if w.ratio < 1]):
        return ""
    slowest = max(falling, key=lambda wave: wave.ratio ** (form.period // wave.period))
    if any(1 > ratio > slowest.ratio ** (1 / slowest.period) for ratio, _ in form.top.parts):
        return ""
    moving = [ratio for ratio in form.top.ratios if ratio != 1]
    about = "" if len(moving) == 1 and len(slowest.polynomials[0]) == 1 else "about "
    what = "what is left to its limit" if len(moving) < len(form.top.ratios) else "it"
    change = f"{slowest.period} {'more' if piece.sign > 0 else 'less'}"
    return f" In the long run, each {change} {variable} multiplies {what} by {about}{figures.fraction(slowest.ratio)}."


def _flat_row(row: FormulaRow, variable: str) -> list[Cell]:
    cells = [*row.settings.values(), _PlainPrinter(variable).formula(row), "" if row.start is None else row.start]
    return [Label(str(value), value) if isinstance(value, int) else str(value) for value in cells]


def _meaning(answer: Formulas, row: FormulaRow, view: View) -> str:
    if not row.pieces:
        return "The chance of a total n is the coefficient of x^n."
    variable, stop = answer.variable, row.pieces[-1].high
    rates = "".join(_rate(piece, variable) for piece in row.pieces if piece.low is None or piece.high is None)
    least, most = ("≥", "≤") if view.in_print else (">=", "<=")
    ends = [f"{variable} {sign} {end}" for sign, end in ((least, row.start), (most, stop)) if end is not None]
    holds = f"Holds for {' and '.join(ends) or f'every {variable}'}."
    if any((before.high or 0) + 1 != after.low for before, after in pairwise(row.pieces)):
        return f"Holds for these values of {variable}."
    if stop is not None or (len(row.pieces) > 1 and row.pieces[-1].expression(variable).is_number):
        return holds + rates
    if row.limit is None:
        limit = "swings for ever"
    elif isinstance(row.limit, float):
        limit = "grows without bound" if row.limit > 0 else "falls without bound"
    else:
        limit = f"tends to {figures.fraction(row.limit)}"
    if isinstance(row.limit, Fraction) and row.limit.denominator != 1:
        limit += f" ({figures.written(Quantity(row.limit, pivot.unit(answer.roll, answer.result)), view.layout)})"
    return f"{holds} As {variable} grows, it {limit}.{rates}"


def data(answer: Formulas) -> Data:
    rows: list[Data] = [
        {
            "inputs": values.settings(row.settings),
            "formula": _PlainPrinter(answer.variable).formula(row),
            "latex": _Latex(answer.variable).formula(row),
            "from": row.start,
            "to": row.pieces[-1].high if row.pieces else None,
            "pieces": [
                {"from": piece.low, "to": piece.high, "formula": str(piece.expression(answer.variable))}
                for piece in row.pieces
            ],
            "limit": None if row.limit is None else figures.exact(row.limit),
            "error": {},
        }
        for row in answer.rows
    ]
    about: Data = {"depth": answer.depth, "variable": answer.variable, "result": answer.result}
    return about | {"rows": rows} | notes.data(answer.basis)
