"""A page as GitHub-flavoured markdown."""

import re

from probcalc.render import figures
from probcalc.render.page import Code, Equation, Grid, Heading, Items, Page
from probcalc.render.text import padded, width

_MARKUP = re.compile(r"[\\`*\[\]|~^$&{}#@]|<(?![0-9 ])|(?<![^\W_])_|_(?![^\W_])|:(?=//|\w+:)|(?<=www)\.")
_OPENS_BLOCK = re.compile(r"^(?:[-+>=:]|[0-9]+(?=[.)]( |$)))")


def escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: "\\" + found[0], text)


def _paragraph(text: str) -> str:
    return _OPENS_BLOCK.sub(lambda found: found[0] + "\\" if found[0].isdigit() else "\\" + found[0], escaped(text))


def write(page: Page) -> str:
    blocks = []
    for block in page:
        if isinstance(block, Grid):
            blocks.append(_table(block))
        elif isinstance(block, Heading):
            blocks.append(f"{'#' * block.level} {escaped(block.text)}")
        elif isinstance(block, Items):
            blocks.append(
                "\n".join(f"{n}. **{escaped(lead)}** {escaped(rest)}" for n, (lead, rest) in enumerate(block.items, 1))
            )
        elif isinstance(block, Code | Equation):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
            blocks.append(f"{fence}\n{block.text}\n{fence}")
        else:
            blocks.append(_paragraph(block.text))
    return "\n\n".join(blocks) + "\n"


def _table(grid: Grid) -> str:
    table = [list(map(escaped, row)) for row in figures.written_rows(grid)]
    sizes = [max(4, *map(width, column)) for column in zip(*table, strict=True)]
    left = [grid.aligned_left(column) for column in range(len(sizes))]
    lines = [[padded(*cell) for cell in zip(row, sizes, left, strict=True)] for row in table]
    lines.insert(
        1, [":" + "-" * (size - 1) if side else "-" * (size - 1) + ":" for size, side in zip(sizes, left, strict=True)]
    )
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
