"""Find the dice that the parts of a term share, and the cheapest way to take them apart."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from math import inf, log2

from probcalc import limits
from probcalc.engine.terms import graph, pools
from probcalc.engine.terms.branches import Pick
from probcalc.engine.terms.pools import Member
from probcalc.engine.terms.reads import Read
from probcalc.engine.terms.term import Operand, Term, Window, sources_of

FEWEST_TO_MERGE = 3
"""With fewer independent rolls than this, it is quicker to take each way that they can fall."""


def independent_groups(roots: Sequence[Operand]) -> list[list[int]]:
    """The places of the roots, in groups that share no dice with one another."""
    groups: list[tuple[int, list[int]]] = []
    for place, root in enumerate(roots):
        mask, places = sources_of(root), [place]
        for other in [group for group in groups if group[0] & mask]:
            groups.remove(other)
            mask |= other[0]
            places += other[1]
        groups.append((mask, sorted(places)))
    return [places for _, places in groups]


def _is_tip(term: Term) -> bool:
    return isinstance(term, Read) or not term.args


def tips(roots: Sequence[Operand]) -> list[Term]:
    """The reads and leaves that the roots are worked out from."""
    return [term for term in graph.nodes(*roots, into=lambda term: not _is_tip(term)) if _is_tip(term)]


def bottleneck(roots: Sequence[Operand], terms: Iterable[Term]) -> Term | None:
    """The highest single part through which all the dice reach the roots, as `x` in `x * x + x`.

    The `terms` are all those under the roots, from the highest down.
    """
    front = {root for root in roots if isinstance(root, Term)}
    falling = (term for term in terms if term in front)
    while len(front) > 1 or (len(roots) == 1 and roots[0] in front):
        highest = next(falling)
        if _is_tip(highest):
            return None
        front.remove(highest)
        front.update(arg for arg in highest.args if isinstance(arg, Term))
    return front.pop()


def cheapest_parts(roots: Sequence[Operand], demands: Mapping[Term, Window]) -> list[Term] | None:
    """Parts that between them hold some of the shared dice and not all the dice, with the fewest cases a source."""
    everything = union(roots)
    shared = _shared(roots)
    seeds = set()
    for term in demands:
        if term.sources & shared:
            seeds.add(term.sources)
            if isinstance(term, Pick):
                seeds.add(term.selector.sources)
            elif isinstance(term, Read):
                seeds.update(number.sources for number in term.numbers)
    entwined = [term for term in demands if isinstance(term, Read) and term.sources.bit_count() > 1]
    best, least = None, inf
    for mask in sorted({_closed(seed, entwined) for seed in seeds} - {everything}):
        parts = graph.parts_within(roots, mask)
        cases = sum([log2(demands[part][1] - demands[part][0] + 1) for part in parts])
        if best is None or cases / mask.bit_count() < least:
            best, least = parts, cases / mask.bit_count()
    return best and sorted(best, key=lambda part: part.serial)


def union(operands: Sequence[Operand]) -> int:
    mask = 0
    for x in operands:
        mask |= sources_of(x)
    return mask


def _shared(roots: Sequence[Operand]) -> int:
    """The sources that keep the roots, or the arguments of a lone root, from being solved apart."""
    lone = roots[0] if len(roots) == 1 else None
    if isinstance(lone, Read):
        return lone.sources
    if isinstance(lone, Pick):
        return _read_twice(lone.args) & lone.selector.sources
    return _read_twice(lone.args if isinstance(lone, Term) else roots)


def _read_twice(operands: Sequence[Operand]) -> int:
    seen = shared = 0
    for x in operands:
        shared |= seen & sources_of(x)
        seen |= sources_of(x)
    return shared


def _closed(mask: int, reads: Sequence[Read]) -> int:
    """The mask, grown until every pool lies wholly inside it or wholly outside."""
    while outside := union([read for read in reads if read.dice_sources & mask]) & ~mask:
        limits.spend(1 + len(reads) // 4)
        mask |= outside
    return mask


def rolled_numbers(roots: Sequence[Operand]) -> list[Term]:
    """The numbers of dice that are not yet known. Where one rests on another, only the innermost."""
    numbers = [number for tip in tips(roots) if isinstance(tip, Read) for number in tip.numbers]
    innermost = min([number.depth for number in numbers], default=0)
    return list(dict.fromkeys(number for number in numbers if number.depth == innermost))


def shared_total(roots: Sequence[Operand], but: Collection[Term] = ()) -> Term | None:
    """A total that stands in a pool, if there is one whose dice are read elsewhere too.

    Those in `but` are passed over, as their own reads are among the roots.
    """
    return next((total for total, shared in _shared_by_totals(roots, but) if shared), None)


def shared_tip(roots: Sequence[Operand]) -> Term | None:
    """The part of such a total that reads the shared dice."""
    for total, shared in _shared_by_totals(roots, ()):
        if shared:
            return next(tip for tip in tips([total]) if tip.sources & shared)
    return None


def _shared_by_totals(roots: Sequence[Operand], but: Collection[Term]) -> list[tuple[Term, int]]:
    """Each total in a pool, with those of its sources that are read elsewhere too."""
    found = tips(roots)
    reads = [tip for tip in found if isinstance(tip, Read)]
    parts = dict.fromkeys(part for read in reads for part in pools.walk(read.pool))
    totals = [part.total for part in parts if isinstance(part, Member) and part.total not in but]
    others = union([tip for tip in found if not isinstance(tip, Read)])
    for part in parts:
        others |= part.bit
    shared = _read_twice(totals) | others
    return [(total, total.sources & shared) for total in totals]
