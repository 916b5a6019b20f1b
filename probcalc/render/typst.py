"""A page as Typst to #include. All text goes in as strings, which are never read as markup."""

from probcalc.render import figures
from probcalc.render.page import Code, Equation, Grid, Heading, Items, Page

_WIDE = 90


def _string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def write(page: Page) -> str:
    blocks = []
    for block in page:
        if isinstance(block, Grid):
            blocks.append(_table(block))
        elif isinstance(block, Heading):
            size = "1.4em" if block.level == 1 else "1em"
            blocks.append(f"#block(sticky: true, above: 1.6em, text(size: {size}, strong({_string(block.text)})))")
        elif isinstance(block, Code | Equation):
            blocks.append(f"#raw(block: true, {_string(block.text)})")
        elif isinstance(block, Items):
            items = "".join(f"  strong({_string(lead)}) + {_string(' ' + rest)},\n" for lead, rest in block.items)
            blocks.append(f"#enum(\n{items})")
        else:
            blocks.append(f"#text({'size: 0.85em, ' * block.aside}{_string(block.text)})")
    return "\n\n".join(blocks) + "\n"


def _table(grid: Grid) -> str:
    header, *rows = figures.written_rows(grid)
    wide = sum(max(map(len, column)) + 3 for column in zip(header, *rows, strict=True)) > _WIDE
    aligned = "".join("left, " if grid.aligned_left(at) else "right, " for at in range(len(header)))
    lines = [
        f"columns: {len(header)}",
        f"align: ({aligned.rstrip()})",
        "stroke: none",
        "table.hline()",
        f"table.header({', '.join(f'strong({_string(text)})' for text in header)})",
        "table.hline(stroke: 0.5pt)",
        *(", ".join(map(_string, row)) for row in rows),
        "table.hline()",
    ]
    table = "table(\n" + "".join(f"  {line},\n" for line in lines) + ")"
    return f"#text(size: 0.8em, {table})" if wide else f"#{table}"
