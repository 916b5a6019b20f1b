"""The one function that answers the page, whether a server calls it or the browser does.

A request is a JSON object. Its `files` are the only ones that it can read. It holds one of:

    words, lines    a question: `words` as a command takes them, and `lines` as a person typed them
    describe        the name of a game or a sheet, for the page to make controls from
    open, bytes     the name of a file that was picked, and its content in base 64
    form, edit      the name of a file, to get its form or, with an edit, its new text: see `edits.py`

With a `format`, the answer to a question is a file to download.
"""

import base64
import json
import time
from collections.abc import Callable
from pathlib import Path

from probcalc import files, limits, runtime, usage
from probcalc.errors import ProbcalcError
from probcalc.exact.estimate import insisting
from probcalc.game.file import loading, sources
from probcalc.options import declared
from probcalc.render import formats
from probcalc.render.page import Data
from probcalc.render.pages import document_of
from probcalc.web import described, edits, faults, forms, shown, typed
from probcalc.web.requests import Request

_SECONDS_BETWEEN_REPORTS = 0.25
_OTHER_FORMATS = (b"PK\x03\x04", b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff")
"""How the files start that are most often picked by mistake: zip (as Word writes), PDF, RTF, old Word, PNG, JPEG."""


def reply(request: str, report: Callable[[float], object]) -> str:
    """Long work calls `report` now and then, with the share of its budget that is spent."""
    asked, door = Request(), usage.PAGE
    with usage.through(door), limits.watched(_now_and_then(report)):
        try:
            asked = Request.read(request)
            with sources.holding(asked.files), loading.remembering(), usage.through(door := typed.door(asked.lines)):
                return json.dumps(runtime.run(lambda: _answered(asked)))
        except ProbcalcError as error:
            return json.dumps({"error": faults.data(error, asked, door)})


def exact_reply(request: str, report: Callable[[float], object]) -> str:
    """The reply on a site that has no numpy, where a large chain is worked out in fractions or refused."""
    with insisting():
        return reply(request, report)


def _now_and_then(report: Callable[[float], object]) -> limits.Watcher:
    last = time.monotonic()

    def watch(share: float) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_BETWEEN_REPORTS:
            last = time.monotonic()
            report(share)

    return watch


def _answered(request: Request) -> Data:
    with limits.metered():
        if request.open:
            return _opened(request)
        if request.form:
            return _form(request)
        if request.describe:
            return described.data(request.describe)
        question = typed.question(request.words, request.lines)
    with limits.metered(question.given[declared.BUDGET]), question.given.exactness():
        answer = question.ask()
        if not request.format:
            return shown.data(answer, question.layout)
        format = formats.named(request.format)
        layout = shown.layout_for(answer, question.layout)
        return {"text": format.write(document_of(answer), layout), "extension": format.extension}


def _form(request: Request) -> Data:
    source = sources.source_at(Path(request.form))
    form = forms.of_file(source, list(request.files))
    if not request.edit:
        return form.data()
    return edits.made(request.edit, source.text, form)


def _opened(request: Request) -> Data:
    try:
        data = base64.b64decode(request.bytes)
    except ValueError:
        raise Request.fault() from None
    files.check_size(data, limits.FILE_BYTES, request.open)
    if data.startswith(_OTHER_FORMATS):
        advice = "A game, a sheet or an encounter is plain text. Save it as that, or paste its text into Design."
        raise ProbcalcError("this is a document, a picture or an archive.", advice=advice)
    text = files.text_of(data, Path(request.open))
    if not text.strip("\ufeff\0 \t\r\n") or "\0" in text:
        raise ProbcalcError("this file is empty, or is not text.", advice="Is it the right file?")
    return described.file_data(text)
