"""Answer the question in a marker, as markdown. Only options that ask are known here, so none can write."""

from pathlib import Path

from probcalc.errors import ProbcalcError
from probcalc.manuscript import sentences
from probcalc.options import declared, splitting
from probcalc.options.commands import QUESTIONS, USUAL, starts_a_question
from probcalc.options.given import of_words
from probcalc.phrases import quoted, suggestion
from probcalc.records import replace
from probcalc.render.formats import markdown
from probcalc.render.page import Heading, Rank, View
from probcalc.render.pages import document_of

_SHOW = declared.text("show", "NAME", "The figure to put in a sentence.")
_COMMANDS = {name: command for name, command in QUESTIONS.items() if command.in_markers} | {
    "tables": QUESTIONS["table"]
}


def answer(question: str, base: Path, *, inline: bool) -> str:
    if splitting.has_open_quote(question):
        raise ProbcalcError("a quote in this marker is never closed.", advice="Close it.")
    name, *words = splitting.words_of(question) or [""]
    if starts_a_question([name.lower() if name.lower() in _COMMANDS else name, *words]):
        name, words = USUAL, [name, *words]
    name = name.lower()
    if name not in _COMMANDS:
        raise ProbcalcError(f"a marker cannot ask {quoted(name)}.", advice=suggestion(name, _COMMANDS))
    command = _COMMANDS[name]
    given = replace(of_words(words, [_SHOW, *command.options], asker="a marker"), base=base)
    with given.exactness():
        found, layout = command.ask(given), given.layout()
    if inline:
        return markdown.escaped(sentences.figure(found, layout, given[_SHOW]))
    if given[_SHOW]:
        advice = "For a table, name the results after the roll."
        raise ProbcalcError("--show picks one figure for a sentence.", advice=advice)
    # The manuscript has headings of its own, so the answer's title goes and the rest sit below them.
    _, *blocks = document_of(found).page(View(layout, titled=False))
    return markdown.write(
        [Heading(block.text, Rank.IN_MANUSCRIPT) if isinstance(block, Heading) else block for block in blocks]
    )
