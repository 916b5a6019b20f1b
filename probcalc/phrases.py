"""Pieces of the sentences that people read, in errors and in answers."""

from collections.abc import Iterable, Sequence

_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


def one_line(text: str) -> str:
    """Text that cannot break a table or steer a terminal."""
    return " ".join((text if text.isprintable() else text.translate(_CONTROLS)).split())


def quoted(text: object) -> str:
    """A user's text in quotes, short and printable enough for a message."""
    if isinstance(text, int) and text.bit_length() > 2_000:  # Python refuses to write it out
        return "'a huge number'"
    shown = "".join(c if c.isprintable() else "?" for c in str(text)[:61])
    return f"'{shown[:57]}...'" if len(shown) > 60 else f"'{shown}'"


def near_miss(word: object, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or nothing if none is near."""
    from difflib import get_close_matches

    near = get_close_matches(str(word)[:60].lower(), list(known), n=1)
    return f"Did you mean '{near[0]}'?" if near else ""


def suggestion(word: object, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists them."""
    if not (names := list(known)):
        return "There are none to choose from."
    return near_miss(word, names) or f"Choose from: {', '.join(names[:24])}{', ...' if len(names) > 24 else ''}."


def counted(number: float, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def joined(words: Sequence[str], link: str) -> str:
    """As in `a, b or c`."""
    return f" {link} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def as_title(name: str) -> str:
    return capitalised(name.replace("-", " ").replace("_", " "))
