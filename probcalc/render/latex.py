"""A page as LaTeX to \\input. It needs only the booktabs package."""

import re

from probcalc.render import figures
from probcalc.render.page import Code, Equation, Grid, Heading, Items, Page

_WIDE = 68
_ESCAPES = {
    **{c: f"\\{c}" for c in "{}$&#_%"},
    **{c: f"{{{c}}}" for c in "[]*`"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "≈": r"$\approx$",
    "→": r"$\rightarrow$",
    "√": r"$\surd$",
}


def escaped(text: str) -> str:
    return re.sub("-(?=-)", "-{}", text.translate(str.maketrans(_ESCAPES)))


def write(page: Page) -> str:
    blocks = []
    for block in page:
        if isinstance(block, Grid):
            blocks.append(_table(block))
        elif isinstance(block, Heading):
            size = r"\Large" * (block.level == 1)
            blocks.append(rf"\medskip\noindent{{{size}\bfseries {escaped(block.text)}}}\par\nopagebreak")
        elif isinstance(block, Equation):
            blocks.append(f"\\[ {block.latex} \\]")
        elif isinstance(block, Code):
            lines = "\\\\\n".join(f"\\texttt{{{escaped(line)}}}" for line in block.text.split("\n"))
            blocks.append(f"\\begin{{flushleft}}\n{lines}\n\\end{{flushleft}}")
        elif isinstance(block, Items):
            items = "".join(f"\\item \\textbf{{{escaped(lead)}}} {escaped(rest)}\n" for lead, rest in block.items)
            blocks.append(f"\\begin{{enumerate}}\n{items}\\end{{enumerate}}")
        else:
            size = r"\footnotesize " * block.aside
            blocks.append(rf"{{\noindent{size or ' '}{escaped(block.text)}\par}}")
    return "\n\n".join(blocks) + "\n"


def _table(grid: Grid) -> str:
    header, *rows = figures.written_rows(grid)
    sizes = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    wide = sum(sizes) + 3 * len(sizes) > _WIDE
    narrowed = [
        max(len(word) for word in (*top.rsplit(" ", 1), *cells)) for top, *cells in zip(header, *rows, strict=True)
    ]
    size = r"\scriptsize" if sum(narrowed) + len(sizes) > _WIDE + 8 else r"\footnotesize"
    columns = "".join(
        "r" if not grid.aligned_left(at) else "l" if most <= 30 else r"p{0.4\linewidth}"
        for at, most in enumerate(sizes)
    )

    def heading(text: str) -> str:
        first, _, last = text.rpartition(" ")
        return rf"\shortstack[r]{{{escaped(first)}\strut\\{escaped(last)}}}" if wide and first else escaped(text)

    return "\n".join(
        [
            r"\smallskip{\centering" + (size + r"\setlength{\tabcolsep}{3pt}") * wide,
            rf"\begin{{tabular}}{{{columns}}}",
            r"\toprule",
            " & ".join(map(heading, header)) + r" \\",
            r"\midrule",
            *(" & ".join(map(escaped, row)) + r" \\" for row in rows),
            r"\bottomrule",
            r"\end{tabular}",
            r"\par}\nopagebreak\smallskip",
        ]
    )
