"""Game files: what is checked, variants, and files as people save them."""

import pickle
import re
from fractions import Fraction as F

import pytest

import probcalc
from probcalc import ProbcalcError
from probcalc.game.file import loading, shipped

GAME = """format = 1
title = "Épée"

[rules]
at = 7
way = { default = "sum", one_of = ["sum", "best"] }

[rolls.move]
takes.stat = { default = 1, min = -3 }
takes.die = "d6"
let.dice = "pool(die, d6)"
let.total = "if(rules.way == 'sum', dice, highest(dice)) + stat"
bands.hit = "total >= rules.at"
bands.miss = "true"
"""


@pytest.mark.parametrize("name", shipped.names())
def test_a_game_is_the_same_by_its_name_from_a_file_and_from_text(name, write):
    copy = write(f"{name}.toml", (shipped.FOLDER / f"{name}.toml").read_bytes())
    text = probcalc.Source(f"nowhere/{name}.toml", copy.read_text(encoding="utf-8"))
    table = next(iter(probcalc.games(name).games[0].tables))
    for ask in (probcalc.games, lambda game: probcalc.tables(game, table)):
        assert len({probcalc.formatted(ask(game), "json") for game in (name, copy.name, text)}) == 1
    assert probcalc.check(name).holds


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (
            "+ stat",
            "+ stta",
            "g.toml, rolls.move.let.total\n    if(rules.way == 'sum', dice, highest(dice)) + stta\n"
            + " " * 50
            + "^^^^ unknown name. Did you mean 'stat'?",
        ),
        ("rules.at", "rules.att", "Did you mean 'at'?"),
        ("== 'sum'", "== 'summ'", "can never be 'summ'"),
        ("bands.hit", "band.hit", "g.toml, rolls.move.band: unknown key. Did you mean 'bands'?"),
        ("pool(die, d6)", "total", "circular"),
        ("total >= rules.at", "not miss", "circular"),
        ("pool(die, d6)", "move().hit", "circular: move uses move"),
        ('"true"', '"total < 5"', "rolls.move.bands.miss\n    total < 5\n    ^^^^^^^^^ some rolls fit no band"),
        ("total >= rules.at", "total", "expected yes or no"),
        ("format = 1", "format = 2", "g.toml, format: format 2 is newer"),
        ("format = 1", "", "format = 1"),
        ("default = 1,", "default = -9,", "rolls.move.takes.stat.default: stat cannot be -9"),
        ("at = 7", "at = 7.5", "rules.at"),
        ("at = 7", "at = " + "[" * 5000 + "]" * 5000, "limit on nesting"),
        ("min = -3", 'min = -3, usual = "-9..0"', "rolls.move.takes.stat.usual: stat cannot be -9"),
        ("let.dice", "let.die", "rolls.move.let.die: this name is in use already"),
        ("takes.die", "takes.depth", "rolls.move.takes.depth: probcalc gives this name a meaning"),
        ("takes.die", "takes.d6", "cannot be a name. It reads as dice"),
        ("takes.die", "takes.rules", "cannot be a name. It is a word of the language"),
        ("bands.hit", "bands.hard-hit", "cannot be a name. Start with a letter"),
        ('die = "d6"', "die = d6", "g.toml, line 10"),
        ("pool(die, d6)", "pool(die, die)", "twice"),
        (
            "[rules]",
            '[tables.t]\nof = "move"\nrows = { stats = 1 }\n[rules]',
            "tables.t.rows: move has no input 'stats'",
        ),
        ("[rules]", '[claims.c]\ntest = "chance(move().hitt) > 0"\n[rules]', "Did you mean 'hit'?"),
    ],
)
def test_a_fault_gives_the_file_the_key_and_the_place(old, new, said, write):
    write("g.toml", GAME.replace(old, new))
    with pytest.raises(ProbcalcError, match=re.escape(said)):
        probcalc.odds("g.toml", "move")


@pytest.mark.parametrize(
    "saved",
    [
        GAME.encode("utf-8-sig"),
        GAME.encode("utf-16"),
        GAME.encode("utf-16-be"),
        f"```toml\n{GAME}```\n",
        GAME.replace("\n", "\r\n"),
        GAME.replace("\n", "\r"),
        GAME.replace("default = 1", 'default = "+1"').replace("-3", '"−3"').replace("d6", "D6"),
        GAME.replace("rolls.move", "Rolls.Move").replace("+ stat", "+ STAT"),
        GAME.replace("takes.stat", 'takes."forc\u00e9"').replace("+ stat", "+ force\u0301"),
        GAME.replace("takes.stat", 'takes."力"').replace("+ stat", "+ 力"),
        re.sub('"(.*?)"', r"“\1”", GAME).replace(" = ", "\u00a0= "),
        GAME.replace("{ default = 1, min = -3 }", "{\n  default = 1,\n  min = -3,\n}"),
    ],
    ids=range(12),
)
def test_a_file_as_people_save_it_gives_the_same_answer(saved, write):
    answer = probcalc.odds(write("g.toml", saved), "move")
    assert answer["hit"] == F(13, 18)


def test_a_band_rolls_its_own_dice_once_and_only_where_no_earlier_band_holds(write):
    bands = 'bands.a = "x == 0"\nbands.b = "d6 <= 6 / x"\nbands.c = "d2 == 1"\nbands.e = "true"'
    write("g.toml", f'format = 1\n[rolls.r]\nlet.x = "d3 - 1"\n{bands}\nmeans.all = "max(a + b + c + e, 1)"')
    assert dict(probcalc.odds("g.toml", "r")) == {"a": F(1, 3), "b": F(1, 2), "c": F(1, 12), "e": F(1, 12), "all": 1}


def test_a_code_page_is_not_guessed(write):
    with pytest.raises(ProbcalcError, match=r"line 2: this is not Unicode text\. Save the file as UTF-8"):
        probcalc.games(write("g.toml", GAME.encode("cp1252")))


def test_a_variant_holds_only_what_differs_and_its_path_starts_from_its_own_folder(write):
    write("games/base.toml", GAME)
    write("games/house/hard.toml", 'format = 1\nextends = "../base.toml"\nrules.at = 13\nrolls.move.takes.stat = 2')
    assert probcalc.odds("games/house/hard.toml", "move")["hit"] == F(1, 12)
    assert probcalc.odds("games/house/hard.toml", "move", rules={"at": 14})["hit"] == F(1, 36)
    write("games/base.toml", GAME.replace("+ stat", "+ stta"))
    with pytest.raises(ProbcalcError, match=r"base\.toml, rolls\.move\.let\.total"):
        probcalc.games("games/house/hard.toml")


def test_a_variant_can_remove_a_key_and_replace_the_bands(write):
    bands = "[rolls.rest]\nmeans = false\nbetter = false\ntitles = false\n"
    bands += '[rolls.rest.bands]\nnone = "sleep.miss"\nsome = "true"'
    write("v.toml", f'format = 1\nextends = "pbta"\nchains.recovery = false\ntables = false\nsheet = false\n{bands}')
    assert dict(probcalc.odds("v.toml", "rest")) == {"none": F(5, 12), "some": F(7, 12)}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('extends = "pbta"\nrules.ful_at = 11', "Did you mean 'full_at'?"),
        ('extends = "pbta"\nrules.full_at = 14', "exceptional_at"),
        ('extends = "v.toml"', "circle"),
        ('extends = "pbta"\nrolls.move.let.totl = "3d6"', "nothing reads this name. Did you mean 'total'?"),
        ('extends = "pbta"\nrolls.mvoe.takes.stat = 1', "Did you mean 'move'?"),
        ('extends = "pbta"\nclaims.best-stats = false', "Did you mean 'best-stat'?"),
        ('extends = "pbta"\nrolls.move.bands.graze = "true"', "names a new band replaces them all"),
        ('extends = "pbta"\nclaims.c.test = "chance(move().miss) < 10"', "Did you mean 10%?"),
        ('extends = "pbat"', "Did you mean 'pbta'?"),
        ('extends = "gone.toml"', "no file gone.toml"),
    ],
)
def test_a_bad_variant(text, said, write):
    with pytest.raises(ProbcalcError, match=re.escape(said)):
        probcalc.games(write("v.toml", f"format = 1\n{text}").name)


def test_a_roll_can_be_made_against_another_that_has_no_limit(write):
    contest = 'flags.wins = "check(stat=d8, difficulty=check().total + 1).success"'
    write("v.toml", f'format = 1\nextends = "pool"\n[rolls.contest]\n{contest}')
    assert probcalc.odds("v.toml", "contest")["wins"] == F(355785, 663551)


@pytest.mark.parametrize("name", shipped.names())
def test_a_shipped_game_has_the_tables_and_claims_of_a_copy_that_is_checked_at_once(name):
    game = loading.load(name)
    copy = loading.load(probcalc.Source(f"{name}.toml", shipped.path(name).read_text(encoding="utf-8")))
    assert isinstance(copy.tables, dict) and not isinstance(game.tables, dict)
    assert (game.tables, game.charts, game.claims) == (copy.tables, copy.charts, copy.claims)
    assert pickle.loads(pickle.dumps(game.claims)).keys() == copy.claims.keys()
