"""Lay answers out. The module for each command has a `page` for people, and the `data` that JSON holds."""

from importlib import import_module

from probcalc import lazy
from probcalc.answers import Answer
from probcalc.errors import ProbcalcError
from probcalc.render.page import Document, presented

__getattr__ = lazy.modules(
    __name__, "charts", "distributions", "footnotes", "headings", "overview", "random_tables", "values"
)


def document_of(answer: Answer) -> Document:
    if not isinstance(answer, Answer):
        raise ProbcalcError(f"expected an answer, as odds or diff gives, not {type(answer).__name__}.")
    command = type(answer).__module__.rpartition(".")[2]
    return presented(import_module(f"{__name__}.{command}"), answer)
