"""Every table of a game file, with its keys and their types. A new key starts here.

Reading, the check for unknown keys and "did you mean" all come from these classes. What a key means is up to the
module beside this one that builds the same part of a game.
"""

from probcalc import limits
from probcalc.game.file.entries import Entry, Key, Keys, each, member_of, named, needed, optional, unread
from probcalc.game.model.inputs import Direction, Input, whole_number
from probcalc.game.model.layout import Cumulative, Figures, Footnote, PictureKind
from probcalc.phrases import one_line

FORMAT = 1

expressions = named(Entry.expression)


def check_format(entry: Entry) -> None:
    version = entry.whole()
    if version > FORMAT:
        raise entry.error(f"format {version} is newer than this probcalc reads ({FORMAT}).", "Upgrade probcalc.")
    if version < 1:
        raise entry.error(f"there is no format {version}.", f"Write format = {FORMAT}.")


def _values_and_meanings(entry: Entry) -> list[tuple[object, str]]:
    if isinstance(entry.value, list):
        return [(one_line(value) if isinstance(value, str) else value, "") for value in entry.value]
    if not isinstance(entry.value, dict | None):
        raise entry.error('expected a list, as in ["melee", "ranged"].')
    return [(one_line(word), entry.at(word).text()) for word in entry.table()]


def _blocks_of_rows(entry: Entry) -> list[dict[str, object]]:
    if not entry.given:
        return [{}]
    listed = entry.value if isinstance(entry.value, list) else [entry.value]
    blocks = [block for block in listed if isinstance(block, dict)]
    if not blocks or len(blocks) < len(listed):
        raise entry.error('expected inputs and their values, as in rows = { stat = "-1..3" }.')
    return blocks


def _width_or_ranges(entry: Entry) -> str | None:
    width = whole_number(entry.value)
    return str(width) if width else entry.text() or None


def _decimals(entry: Entry) -> int:
    if not 0 <= entry.whole() <= limits.DECIMALS:
        raise entry.error(f"expected a number from 0 to {limits.DECIMALS}.")
    return entry.whole()


class RuleKeys(Keys):
    SHORT = "default"
    default = Key(unread)
    least = Key(optional(Entry.whole), spelt="min")
    most = Key(optional(Entry.whole), spelt="max")
    one_of = Key(_values_and_meanings)
    names = Key(each(Entry.whole))
    signed = Key(Entry.flag)
    about = Key(Entry.text)
    usual = Key(unread)
    better = Key(optional(member_of(Direction)))
    assumed = Key(Entry.flag)
    short = Key(_values_and_meanings)


class InputKeys(RuleKeys):
    like = Key(Entry.text)
    rolled = Key(Entry.flag)
    extra = Key(unread)
    also = Key(_values_and_meanings)
    bare = Key(Entry.flag)
    called = Key(Entry.words)
    built: Input | None = None
    """The input, once these keys have been read. One that is just like it then needs no reading of its own."""


class AssumptionKeys(Keys):
    SHORT = "text"
    text = Key(needed(Entry.prose))
    short = Key(Entry.text)
    when = Key(optional(Entry.expression))


class RequirementKeys(Keys):
    SHORT = "text"
    text = Key(needed(Entry.text))
    test = Key(Entry.expression)


class ChoiceKeys(Keys):
    SHORT = "from"
    among = Key(unread, spelt="from")
    keep = Key(unread)
    reroll = Key(unread)
    at_least = Key(optional(Entry.expression))
    at_most = Key(optional(Entry.expression))
    only = Key(optional(Entry.expression))
    sees = Key(unread)
    habit = Key(optional(Entry.expression))


class WordKeys(Keys):
    SHORT = "text"
    text = Key(Entry.text)
    of_value = Key(each(Entry.text), spelt="for")
    like = Key(Entry.text)
    named = Key(Entry.text)


class AimKeys(Keys):
    maximize = Key(optional(Entry.expression))
    minimize = Key(optional(Entry.expression))


class MechanicKeys(Keys):
    """What a roll and a chain have in common."""

    title = Key(optional(Entry.text))
    about = Key(Entry.prose)
    takes = Key(named(InputKeys))
    let = Key(expressions)
    labels = Key(expressions)
    titles = Key(each(Entry.text))
    words = Key(each(WordKeys))
    assumes = Key(each(AssumptionKeys))
    requires = Key(each(RequirementKeys))
    better = Key(each(member_of(Direction)))
    flags = Key(expressions)
    means = Key(expressions)
    choose = Key(named(ChoiceKeys))
    aim = Key(optional(AimKeys))
    extra = Key(unread)


class EntryKeys(Keys):
    SHORT = "on"
    on = Key(unread)
    title = Key(Entry.text)


class RollKeys(MechanicKeys):
    bands = Key(expressions)
    lookup = Key(optional(Entry.expression))
    entries = Key(named(EntryKeys))


class ChainKeys(MechanicKeys):
    start = Key(expressions)
    next = Key(expressions)
    ends = Key(expressions)
    totals = Key(expressions)
    reshuffle = Key(expressions)


class FunctionKeys(Keys):
    takes = Key(Entry.words)
    gives = Key(Entry.expression)


class TableKeys(Keys):
    title = Key(optional(Entry.text))
    note = Key(Entry.prose)
    footnote = Key(optional(member_of(Footnote)))
    of = Key(optional(unread))
    expression = Key(optional(Entry.expression))
    columns = Key(optional(expressions))
    titles = Key(each(Entry.text))
    rows = Key(_blocks_of_rows)
    let = Key(expressions)
    given = Key(unread)
    show = Key(unread)
    distribution = Key(Entry.flag)
    aim = Key(optional(AimKeys))
    play = Key(expressions)
    rules = Key(each(unread))
    across = Key(optional(unread))
    transpose = Key(Entry.flag)
    cumulative = Key(optional(member_of(Cumulative)))
    group = Key(_width_or_ranges)
    tail = Key(optional(Entry.whole))
    figures = Key(optional(member_of(Figures)))
    digits = Key(optional(_decimals))
    labels = Key(unread)
    extra = Key(unread)


class ChartKeys(TableKeys):
    file = Key(optional(member_of(PictureKind)))
    size = Key(unread)
    dpi = Key(unread)
    colours = Key(unread)


class ClaimKeys(Keys):
    says = Key(optional(Entry.text))
    ranges = Key(named(unread), spelt="for")
    let = Key(expressions)
    test = Key(Entry.expression)


class FieldKeys(InputKeys):
    entry_of = Key(optional(unread))


class ListKeys(Keys):
    names = Key(Entry.words)
    aliases = Key(each(unread))
    holds = Key(named(FieldKeys))


class CreationRuleKeys(Keys):
    text = Key(needed(Entry.text))
    test = Key(Entry.expression)
    over = Key(optional(unread), spelt="each")
    found = Key(optional(Entry.expression))


class GiftKeys(Keys):
    let = Key(expressions)
    gives = Key(expressions)


class CardKeys(TableKeys):
    over = Key(optional(unread), spelt="each")


class RaiseKeys(CardKeys):
    to = Key(each(Entry.text))


class SheetKeys(GiftKeys):
    holds = Key(named(InputKeys))
    lists = Key(named(ListKeys))
    picks = Key(named(unread))
    legal = Key(each(CreationRuleKeys))
    rolls = Key(each(GiftKeys))
    shows = Key(expressions)
    fights = Key(GiftKeys)
    cards = Key(each(CardKeys))
    raises = Key(each(RaiseKeys))
    asks = Key(each(unread))
    starter = Key(Entry.lines)


class FightKeys(Keys):
    takes = Key(named(InputKeys))
    let = Key(expressions)
    harm = Key(Entry.expression)
    reshuffle = Key(expressions)
    assumes = Key(each(AssumptionKeys))
    requires = Key(each(RequirementKeys))


class EncounterKeys(Keys):
    format = Key(check_format)
    game = Key(Entry.text)
    title = Key(Entry.text)
    notes = Key(unread)
    first = Key(unread)
    party = Key(unread)
    foes = Key(unread)


class GameKeys(Keys):
    format = Key(check_format)
    extends = Key(optional(Entry.text))
    title = Key(optional(Entry.text))
    about = Key(Entry.prose)
    confirm = Key(unread)
    footnote = Key(optional(member_of(Footnote)))
    rules = Key(named(RuleKeys))
    requires = Key(each(RequirementKeys))
    dice = Key(expressions)
    decks = Key(expressions)
    functions = Key(named(FunctionKeys))
    rolls = Key(named(RollKeys, hyphens=True))
    chains = Key(named(ChainKeys, hyphens=True))
    tables = Key(named(TableKeys, hyphens=True))
    charts = Key(named(ChartKeys, hyphens=True))
    claims = Key(named(ClaimKeys, hyphens=True))
    sheet = Key(optional(SheetKeys))
    fights = Key(optional(FightKeys))
