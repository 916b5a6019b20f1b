"""A page as one HTML file that needs nothing else: no script, no font, no network."""

from fractions import Fraction
from html import escape

from probcalc.exact.estimate import Estimate
from probcalc.render import figures
from probcalc.render.page import Cell, Code, Equation, Grid, Heading, Items, Page, Quantity

_STYLE = """\
body { font: 16px/1.5 system-ui, sans-serif; color: #1b1f24; background: #fff; margin: 0 auto; max-width: 60rem;
       padding: 1rem; overflow-wrap: break-word; }
h1, h2, h3 { line-height: 1.25; }
h2 { font-size: 1.2rem; margin: 2.2rem 0 .6rem; }
nav ol { columns: 24rem; padding-left: 1.6rem; }
a { color: #0b5c9e; }
.table, pre { overflow-x: auto; }
table { border-collapse: collapse; border-block: 2px solid; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .6rem; text-align: right; }
th { border-bottom: 1px solid; vertical-align: bottom; line-height: 1.2; }
td { white-space: nowrap; }
.left { text-align: left; white-space: normal; }
td[title] { cursor: help; }
.note { color: #4a525c; font-size: .875rem; }
@media (max-width: 40rem) {
  th, td { padding: .25rem .35rem; font-size: .85rem; }
  .wide th, .wide td { padding: .25rem .15rem; font-size: .7rem; }
  .wide th { writing-mode: vertical-rl; rotate: 180deg; text-align: left; vertical-align: middle; height: 7rem; }
  .table { margin-inline: -.6rem; }
}
@media print {
  body { font-size: 10pt; max-width: none; padding: 0; }
  nav { display: none; }
  h2, h3 { break-after: avoid; }
  .table { overflow: visible; break-inside: avoid; break-after: avoid; }
  td { print-color-adjust: exact; }
}"""


def write(page: Page) -> str:
    headings = [block for block in page if isinstance(block, Heading)]
    sections = [(place, block) for place, block in enumerate(page) if isinstance(block, Heading) and block.level == 2]
    body = []
    for place, block in enumerate(page):
        if len(sections) > 2 and place == sections[0][0]:
            links = "".join(f'<li><a href="#part-{at}">{escape(heading.text)}</a></li>\n' for at, heading in sections)
            body.append(f'<nav aria-label="Contents"><ol>\n{links}</ol></nav>')
        if isinstance(block, Grid):
            body.append(_table(block))
        elif isinstance(block, Heading):
            body.append(f'<h{block.level} id="part-{place}">{escape(block.text)}</h{block.level}>')
        elif isinstance(block, Code | Equation):
            body.append(f"<pre>{escape(block.text)}</pre>")
        elif isinstance(block, Items):
            items = "".join(f"<li><strong>{escape(lead)}</strong> {escape(rest)}</li>\n" for lead, rest in block.items)
            body.append(f"<ol>\n{items}</ol>")
        else:
            body.append(('<p class="note">' if block.aside else "<p>") + f"{escape(block.text)}</p>")
    head = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(headings[0].text) if headings else 'probcalc'}</title>",
        f"<style>\n{_STYLE}\n</style>\n</head>\n<body>",
    ]
    return "\n".join([*head, *body, "</body>\n</html>\n"])


def _table(grid: Grid) -> str:
    sides = [' class="left"' * grid.aligned_left(at) for at in range(len(grid.headers))]

    def row(cells: list[Cell], tag: str, scope: str = "") -> str:
        parts = (
            f"<{tag}{scope}{side}{_attributes(cell)}>{escape(figures.written(cell, grid.layout))}</{tag}>"
            for cell, side in zip(cells, sides, strict=True)
        )
        return f"<tr>{''.join(parts)}</tr>\n"

    head, body = row(grid.headers, "th", ' scope="col"'), "".join(row(cells, "td") for cells in grid.rows)
    table = f"<table>\n<thead>\n{head}</thead>\n<tbody>\n{body}</tbody>\n</table>"
    return f'<div class="table{" wide" * (len(sides) > 6)}">{table}</div>'


def _attributes(cell: Cell) -> str:
    """The exact value on hover, and for a chance a shade that keeps the text readable."""
    if not isinstance(cell, Quantity) or isinstance(cell.value, float) or cell.kind == "root":
        return ""
    value, bound = cell.value, ""
    if isinstance(value, Estimate):
        bound, value = f" ± {figures.fraction(value.error)}", value.value
    shade = f' style="background: rgba(66, 146, 198, {round(value * Fraction(60)) / 100})"' * (cell.kind == "chance")
    return f' title="{figures.fraction(value)}{bound}"{shade}'
