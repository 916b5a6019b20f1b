"""Shell completion of games, rolls, results and inputs."""

from contextlib import suppress
from typing import TYPE_CHECKING

import click

from probcalc.errors import ProbcalcError
from probcalc.game import loading, shipped

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


def words(ctx: click.Context, _: click.Parameter, typed: str) -> "list[CompletionItem]":
    from click.shell_completion import CompletionItem

    before, name = list(ctx.params.get("words") or ()), ctx.command.name
    found: list[str] = []
    if name not in ("sheet", "sync") and (not before or name == "tables"):
        found = list(shipped.names())
    elif name in ("odds", "diff", "formula"):
        with suppress(ProbcalcError):
            game = loading.load(before[0])
            found = list(game.rolls)
            if before[1:]:
                roll = game.roll(before[1])
                spec = roll.inputs.get(typed.partition("=")[0]) if "=" in typed else None
                values = [f"{spec.name}={value}" for value in (*spec.one_of, *spec.names)] if spec else []
                found = values or [*roll.results, *(f"{key}=" for key in roll.inputs)]
    return [CompletionItem(word) for word in found if word.startswith(typed)] or [CompletionItem(typed, type="file")]
