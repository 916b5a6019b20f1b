"""Find the dice that the parts of a term share, which the solver has to take case by case."""

from typing import Any

from probcalc import limits
from probcalc.engine import terms
from probcalc.engine.terms import Term
from probcalc.engine.windows import Window


def of_one_batch(args: tuple[Any, ...]) -> bool:
    """Whether these are simply finite readings of the same dice."""
    return all(type(x) is Term and x.op == "read" and x.finite and x.sources == args[0].sources for x in args)


def shared_part(root: Term, demands: dict[Term, Window]) -> Term | None:
    """The highest part that is used more than once, and whose dice are used nowhere else."""
    seen: set[Term] = set()
    twice: set[Term] = set()
    for term in demands:
        for arg in term.args:
            if isinstance(arg, Term):
                (twice if arg in seen else seen).add(arg)
    for part in demands:
        if part in twice and part.args and part.op not in ("merge", "member"):
            limits.spend(len(demands))
            if not any(not other.args and other.sources & part.sources for other in terms.nodes(root, part)):
                return part
    return None


def shared_reads(root: Term, demands: dict[Term, Window]) -> list[Term]:
    """Every reading of one batch that two arguments share, for the likeliest batch to be cheap."""
    seen = shared = 0
    for arg in root.args:
        shared |= seen & terms.sources_of(arg)
        seen |= terms.sources_of(arg)
    if root.op == "pick":
        shared &= root.args[0].sources
    batches: dict[int, list[Term]] = {}
    for term in demands:
        if not term.args and term.sources & shared:
            batches.setdefault(term.sources, []).append(term)
    return min(batches.values(), key=lambda reads: sum(demands[read][1] - read.low for read in reads))
