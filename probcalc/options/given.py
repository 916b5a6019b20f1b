"""What was given to a command: its words and options, parsed, and the question and the layout that they come to."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import field, fields
from pathlib import Path
from typing import TypeVar, cast

import click

from probcalc import usage
from probcalc.errors import ProbcalcError
from probcalc.exact.estimate import insisting
from probcalc.game.file import shipped, sources
from probcalc.game.file.loading import Reference
from probcalc.game.file.sources import Source
from probcalc.game.model.cases import ThresholdKind
from probcalc.game.model.layout import Figures, Footnote, Look, TableLayout
from probcalc.options import declared, unknown_options, words
from probcalc.options.declared import Declared, Options
from probcalc.phrases import quoted
from probcalc.questions.question import Question
from probcalc.records import record, replace

R = TypeVar("R", Question, TableLayout, Look)
T = TypeVar("T")

_FILE_NAME = r"(?:[^\s\[\]{}\"]*[/\\])?[^\s\[\]{}\"]*\.[A-Za-z]\w*"
_TAKE_LISTS = [*declared.THRESHOLDS, declared.DEPTH]
_WRITING_OPTIONS = ("--out", "--plot", "--check")
"""They are recognised, so that they can be refused as options."""
_DASHES = ("-", "–", "—")
_LONGEST_MESSAGE = 300


@record()
class Given:
    """The plain words of a command, and the checked value of each option that was given, by its name."""

    words: tuple[str, ...] = ()
    values: Mapping[str, object] = field(default_factory=dict)
    base: Path = Path()
    """The folder that paths are taken from."""

    def __getitem__(self, option: Declared[T]) -> T:
        return cast(T, self.values.get(option.name, option.absent))

    def has_only(self, *options: Declared[object]) -> bool:
        return not self.words and self.values.keys() <= {option.name for option in options}

    def _filling(self, empty: R) -> R:
        """Put each option's value in the field of its name, where the record has one."""
        names = {each.name for each in fields(empty)}
        return replace(empty, **{name: value for name, value in self.values.items() if name in names})  # type: ignore[arg-type]

    def about(self, subject: Reference | Sequence[str] | None, names: Sequence[str] = ()) -> Question:
        """Give the question that the options ask of a game, or of expressions."""
        thresholds = {kind: self.values[kind] for kind in ThresholdKind if kind in self.values}
        return self._filling(Question(subject, names=names, thresholds=thresholds, base=self.base))

    def about_a_roll(self) -> Question:
        """The words are a game with its roll and results, or else expressions, and then inputs."""
        return words.with_other_side(words.filled_in(self.about(None), self.words), self[declared.TO])

    def about_a_search(self) -> Question:
        """With no roll, the names are those of claims."""
        question = self.about_a_roll()
        if self[declared.CLAIM] and question.roll is not None:
            raise ProbcalcError("--claim goes with a whole game.", advice="Leave out the roll.")
        return replace(question, names=self[declared.CLAIM] or question.names)

    def about_a_sheet(self) -> Question:
        if len(self.words) != 1:
            advice = "To get one, run `probcalc sheet --starter GAME`."
            if usage.is_the_page():
                advice = "To get one, go to the Character view."
            raise ProbcalcError("name one character sheet.", advice=advice)
        return replace(self.about(None), sheet=self.words[0])

    def about_a_program(self) -> Question:
        """The words are an AnyDice program, or the name of its file."""
        text = " ".join(self.words)
        if not text.strip():
            raise ProbcalcError("there is no program.", advice="Name its file, or type it, as in 'output 2d6'.")
        if sources.has(self.base / text) or re.fullmatch(_FILE_NAME, text):
            return self.about(Source(text, sources.source_at(self.base / text).text))
        return self.about(text)

    def about_claims(self) -> Question:
        game, *ranges = self._game_and_more("check")
        return replace(self.about(game, self[declared.CLAIM]), inputs=words.inputs(ranges))

    def about_rolls(self) -> Question:
        game, *rolls = self._game_and_more("audit")
        return self.about(game, rolls)

    def about_tables(self) -> Question:
        game, *names = self._game_and_more("tables")
        return self.about(game, [*names, *self[declared.TABLE]])

    def about_games(self) -> Question:
        if len(self.words) > 1 or (self[declared.RULE] and not self.words):
            example = usage.command("games", shipped.core()[0])
            raise ProbcalcError(f"name one game, as in {example}, or give nothing more to list them all.")
        return self.about(self.words[0] if self.words else None)

    def _game_and_more(self, command: str) -> tuple[str, ...]:
        if not self.words:
            raise ProbcalcError(f"name a game, as in {usage.command(command, shipped.core()[0])}.")
        return self.words

    def exactness(self) -> AbstractContextManager[None]:
        """Inside this, no chain is bounded if the person has insisted on fractions."""
        return insisting() if self[declared.EXACT] else nullcontext()

    def look(self) -> Look:
        return self._filling(Look())

    def layout(self) -> TableLayout:
        layout = self._filling(TableLayout())
        if self[declared.EXACT]:
            _check_short_form("exact", "figures", means=Figures.FRACTION, given=layout.figures)
            layout = replace(layout, figures=Figures.FRACTION)
        if self[declared.EXPLAIN]:
            _check_short_form("explain", "footnote", means=Footnote.FULL, given=layout.footnote)
            layout = replace(layout, footnote=Footnote.FULL)
        return layout


def _check_short_form(flag: str, option: str, *, means: str, given: str | None) -> None:
    if given not in (None, means):
        cause = f"{usage.flag(flag)} is short for {usage.option(option, means)}."
        raise ProbcalcError(cause, advice="Give only one of them.")


def of_keywords(keywords: Mapping[str, object], options: Options) -> Given:
    """Check the value of each keyword that names one of the options. A value of None is one that was not given."""
    values = {}
    for option in options:
        if (value := keywords.get(option.name)) is not None:
            values[option.name] = option.check(option.name, value) if option.check else value
    return Given(values=values)


def of_typed(typed: Mapping[str, object], options: Options) -> Given:
    """Read and check what click has parsed."""
    keywords = {}
    for option in options:
        value = typed[option.name]
        if value is not False and value != ():
            keywords[option.name] = option.read(value) if option.read and isinstance(value, tuple) else value
    if keywords.get("out") == "-":  # that is standard output, where an answer goes anyway
        del keywords["out"]
    return replace(of_keywords(keywords, options), words=cast(tuple[str, ...], typed["words"]))


def of_words(typed: Sequence[str], options: Options, *, asker: str) -> Given:
    """Parse the words of a marker or of the page. An error calls whoever has no such option the `asker`."""
    flags = {*_WRITING_OPTIONS, *(flag for option in options for flag in option.opts)}
    parser = WordsParser(asker, params=[click.Argument(["words"], nargs=-1), *options], add_help_option=False)
    try:
        return of_typed(parser.make_context(asker, [_with_two_dashes(word, flags) for word in typed]).params, options)
    except click.ClickException as error:
        raise from_click(error) from None


def _with_two_dashes(word: str, flags: Collection[str]) -> str:
    """Some markdown readers end a comment at "--", and phones and some editors turn it into a dash."""
    mended = f"--{word[1:]}"
    return mended if word.startswith(_DASHES) and mended.partition("=")[0] in flags else word


def from_click(error: click.ClickException, advice: str = "") -> ProbcalcError:
    return ProbcalcError(error.format_message()[:_LONGEST_MESSAGE], advice=advice)


class WordsParser(click.Command):
    """It lets a word start with a minus, as `-d4` does, and refuses the slips that click would let through."""

    ignore_unknown_options = True

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        known = {name: param for param in self.get_params(ctx) for name in param.opts if name.startswith("--")}
        if not ctx.resilient_parsing:
            self._check_options(args[: args.index("--")] if "--" in args else args, known)
        return super().parse_args(ctx, ["--help" if word == "-h" and "--help" in known else word for word in args])

    def _check_options(self, args: list[str], known: Mapping[str, click.Parameter]) -> None:
        names = [word.partition("=")[0] for word in args]
        for place, name in enumerate(names):
            if name.startswith("--") and name.removeprefix("--")[:1].isalpha() and name not in known:
                cause = f"{self.name} has no option {quoted(name)}."
                if name == "--sheet" and unknown_options.is_roll_of_sheet(self.name, args, place):
                    advice = f"A command's name always wins, so for the roll type `odds {self.name}`."
                    raise ProbcalcError(cause, advice=advice)
                if offer := unknown_options.instead_of(args, place, known):
                    raise ProbcalcError(cause, unknown_options.replaced_by(offer, args[place:]), [offer])
                raise ProbcalcError(cause, advice=unknown_options.advice(name, args, known, command=self.name))
            if args[place:] == [name] and name in known and unknown_options.takes_value(known[name]):
                advice = f"Type {unknown_options.with_its_value(name, known[name])}."
                raise ProbcalcError(f"{name} needs a value.", advice=advice)
            if name in known and names.count(name) > 1 and not known[name].multiple:
                several = ", with commas between several values" if known[name] in _TAKE_LISTS else ""
                raise ProbcalcError(f"{name} is given twice.", advice=f"Give it once{several}.")
