"""`anydice`: the outputs of an AnyDice program, side by side, and what the site would not have said of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import inf

from probcalc import limits, usage
from probcalc.answers.distribution import FiniteDistribution
from probcalc.answers.odds import Basis, Odds, Row
from probcalc.anydice_programs import interpreter
from probcalc.anydice_programs.interpreter import Output
from probcalc.anydice_programs.remarks import About, Remark
from probcalc.errors import ProbcalcError
from probcalc.exact.weights import Number
from probcalc.game.file.sources import Source
from probcalc.game.model import cases
from probcalc.game.model.cases import OUTPUT, ThresholdKind
from probcalc.game.model.inputs import Input, check_rows, whole_number
from probcalc.game.model.subjects import CHANCE, MEAN, ResultKind, SubjectOutline
from probcalc.phrases import capitalised, counted, joined, one_line
from probcalc.questions.question import Question
from probcalc.records import replace

_MOST_NAMED = 3
_SENTENCES = {
    About.EXPLOSIONS_CUT: "explosions stop after {rolls}.",
    About.EXPLOSIONS_CUT_AS_SET: "explosions stop after {rolls}, as the program sets.",
    About.CALLS_CUT: "calls stop at depth {detail}. A deeper one gives the empty die, which is 0 in a sum and else "
    'drops out. To see how much that matters, set a higher "maximum function depth".',
    About.ROLLS_LEFT_OUT: "rolls that give no result are left out, and the rest are scaled up. "
    "In some such programs anydice.com loses part of the chance.",
    About.PARAMETER_SET: "the function {detail}. By a fault, anydice.com carries that over to later rolls, "
    "so its figures may differ.",
    About.DIE_AT_MOST_SEQUENCE: "dice are compared with a sequence by <=. By a fault, anydice.com may differ there.",
    About.EMPTY_DIE_AND_SEQUENCE: "the empty die meets a sequence. By a fault, anydice.com may differ there.",
    About.OVERFLOW: "a number passes 64 bits. It overflows on anydice.com, so the figures there may differ.",
}


def ask(question: Question) -> Odds:
    """The subject is the program's text, or a `Source` if it has a file."""
    source = question.subject
    text, file = (source.text, str(source)) if isinstance(source, Source) else (source, "")
    if not isinstance(text, str):
        raise ProbcalcError(f"a program must be text, not {type(text).__name__}.")
    if len(text) > limits.FILE_BYTES:
        raise limits.past("bytes in a file", limits.FILE_BYTES, "Shorten the program.")
    if question != Question(source, depth=question.depth, thresholds=question.thresholds, base=question.base):
        advice = f"It takes only {usage.option('depth')} and a total to reach. Write anything else into the program."
        raise ProbcalcError("this is an AnyDice program.", advice=advice)
    outputs = interpreter.outputs_of(text, file=file, explode_depth=_depth(question))
    if not outputs:
        raise ProbcalcError("the program shows nothing.", advice="To show a value, put output before it.", place=file)
    labels = list(_labels(outputs))
    check_rows(len(outputs) * max(map(len, question.threshold_axes()), default=1))
    rows = [row for output, label in zip(outputs, labels, strict=True) for row in _rows(output, label, question)]
    title = labels[0] if len(outputs) == 1 else file or "AnyDice program"
    if len(outputs) == 1:
        rows = [replace(row, settings={key: row.settings[key] for key in question.thresholds}) for row in rows]
    results = {CHANCE: ResultKind.FLAG, MEAN: ResultKind.MEAN} if question.thresholds else {MEAN: ResultKind.MEAN}
    inputs = {str(bound): cases.THRESHOLDS[bound] for bound in question.thresholds}
    outline = SubjectOutline("", title, inputs=inputs, results=results, titles={})
    basis = Basis(cuts=tuple(_sentences(outputs, labels)))
    return Odds(title, outline, tuple(rows), asked=tuple(rows[0].settings), basis=basis, depth=_usual_cut(outputs))


def _depth(question: Question) -> int | None:
    if question.depth is None:
        return None
    return whole_number(Input(usage.option("depth"), least=0, most=limits.DEPTH).read(question.depth))


def _usual_cut(outputs: Sequence[Output]) -> int | None:
    """The depth of the explosions for which the program has set none, if there are any."""
    remarks = (remark for output in outputs for remark in output.remarks)
    return next((int(remark.detail) for remark in remarks if remark.about is About.EXPLOSIONS_CUT), None)


def _labels(outputs: Sequence[Output]) -> Iterator[str]:
    """Columns must be told apart, so a name that is missing or repeated gains the number of its output."""
    names = [one_line(output.name) for output in outputs]
    times = Counter(names)
    for number, name in enumerate(names, 1):
        yield name if name and times[name] == 1 else f"{name} (output {number})".lstrip()


def _rows(output: Output, label: str, question: Question) -> Iterator[Row]:
    distribution = FiniteDistribution(output.weights)
    mean = {MEAN: distribution.mean()} if distribution else {}
    if not question.thresholds:
        yield Row({OUTPUT.name: label}, mean, distribution=distribution, name=output.name)
    for axis in question.threshold_axes():
        for spec, value in axis:
            assert isinstance(value, Number)
            low = -inf if spec.name == ThresholdKind.AT_MOST else value
            high = inf if spec.name == ThresholdKind.AT_LEAST else value
            chance = {CHANCE: distribution.between(low, high)} if distribution else {}
            yield Row({OUTPUT.name: label, spec.name: value}, chance | mean, name=output.name)


def _sentences(outputs: Sequence[Output], labels: Sequence[str]) -> Iterator[str]:
    touched: dict[Remark, list[str]] = {}
    for output, label in zip(outputs, labels, strict=True):
        for remark in sorted(output.remarks, key=lambda remark: (remark.about.value, str(remark.detail))):
            touched.setdefault(remark, []).append(label)
    for remark, which in touched.items():
        rolls = counted(remark.detail, "extra roll") if isinstance(remark.detail, int) else ""
        sentence = _SENTENCES[remark.about].format(detail=remark.detail, rolls=rolls)
        yield capitalised(sentence) if len(which) == len(outputs) else f"In {_listed(which)}, {sentence}"
    if empty := [label for output, label in zip(outputs, labels, strict=True) if not output.weights.of]:
        yield f"There is no result at all for {_listed(empty)}, as with the empty die."


def _listed(labels: Sequence[str]) -> str:
    names = [f"'{label}'" for label in labels]
    if len(names) > _MOST_NAMED + 1:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} more"]
    return joined(names, "and")
