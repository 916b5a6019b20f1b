import tracemalloc

import pytest

import probcalc
from probcalc import limits, usage
from probcalc.engine.solve.solver import Solver
from probcalc.manuscript import markers

CLOSED = "<!-- probcalc: odds 2d6 -->\n<!-- /probcalc -->\n\n"
DEEP = 'set "maximum function depth" to 900 '


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("odds 300d20kh150", {"dice"}),
        ("odds 300d20!!kh150", {"dice", "--depth 9"}),
        ("odds 300d20!!kh150 --depth 5", {"dice", "sooner"}),
        ("odds 300d20!!kh150 --depth 1", {"dice"}),
        ("odds (n)d20kh50 n=1,300", {"dice", "rows"}),
        ("odds g.toml plain", {"dice"}),
        ("odds g.toml walk", {"dice", "chain"}),
    ],
)
def test_a_refusal_names_only_the_savings_that_the_question_can_make(run, write, monkeypatch, question, named):
    other = '[rolls.wild]\nlet.r = "d6!"\nbands.low = "r < 3"\nbands.high = "r >= 3"\n'
    walk = '[chains.walk]\nstart.x = "0"\nnext.x = "x + d6"\nends.out = "x > 1500"\n'
    write("g.toml", f'format = 1\n{other}{walk}[rolls.plain]\nflags.a = "300d20kh150 > 2300"\n')
    monkeypatch.setattr(limits, "WORK", 20_000)
    status, _, error = run(question)
    assert status == 2
    assert {word for word in ("dice", "--depth 9", "sooner", "rows", "chain") if word in error} == named


@pytest.mark.parametrize("question", ["odds 100000d100000", "odds (d100000+d100000+d100000)d6"])
def test_the_budget_that_is_offered_is_larger_than_the_one_given(run, question):
    assert "--budget 10." in run(question).err
    assert "--budget 100." in run(question, "--budget", 10).err


def test_the_page_offers_no_budget_that_it_would_refuse():
    with usage.through(usage.PAGE):
        assert "command line" not in limits.raise_the_budget()
        with limits.metered(2):
            assert limits.raise_the_budget() == "raise the budget at the command line, as in --budget 20"


def test_a_computer_that_runs_out_of_memory_gets_a_plain_error(run, monkeypatch):
    monkeypatch.setattr(Solver, "weights", lambda *_: bytearray(2**62))
    status, _, error = run("odds 3d6")
    assert status == 2
    assert error.startswith("error: this computer ran out of memory.")


def peak_of(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "program",
    [
        "function: f N:n { result: d(20000 + N) } output [f d60]",
        "loop N over {1..60} { output d(20000 + N) }",
        " ".join(f"{'S' * n}: {{1..{50000 + n}}}" for n in range(1, 60)) + " output 1",
        DEEP + "function: f N:n { result: #{1..50000, [f N + 1]} } output [f 1]",
        DEEP + "function: f N:n { result: #{{1..50000}:[f N + 1]} } output [f 1]",
        DEEP + "D: d20000 function: f N:n { result: [f D] } output [f D]",
    ],
    ids=["results", "outputs", "variables", "listings", "repeats", "totals"],
)
def test_a_program_cannot_hold_many_large_things_at_once(monkeypatch, program):
    monkeypatch.setattr(limits, "MEMORY", 10_000_000)
    with pytest.raises(probcalc.LimitError, match="limit on memory"):
        probcalc.anydice(program)


def test_a_program_may_make_many_large_things_one_after_another(monkeypatch):
    monkeypatch.setattr(limits, "MEMORY", 10_000_000)
    program = "T: 0 loop N over {1..30} { S: {1..20000 + N} T: T + #S + [maximum of d(20000 + N)] } output T"
    assert probcalc.anydice(program)["mean"] == 2 * sum(range(20001, 20031))


def test_the_cells_of_a_manuscript_are_not_held_in_memory():
    text = CLOSED + "|a|b|c|d|\n|-|-|-|-|\n" + "| 1 | 2 | 3 | 4 |\n" * 5000
    assert len(markers.find(text).regions) == 1
    assert peak_of(lambda: markers.find(text)) < 30 * len(text)


def test_a_manuscript_of_millions_of_lines_is_refused(run, write):
    write("book.md", CLOSED + "\n" * 2_000_000)
    assert "Split the manuscript" in run("sync book.md").err


def test_sync_writes_no_manuscript_that_would_be_too_long_to_read_again(run, write, monkeypatch):
    monkeypatch.setattr(limits, "MANUSCRIPT_BYTES", 1000)
    book = write("book.md", CLOSED * 10)
    assert "would be too long" in run("sync book.md").err
    assert book.read_text() == CLOSED * 10


def test_a_chart_with_too_much_text_is_refused(run, tmp_path):
    pytest.importorskip("matplotlib")
    assert "characters in a chart" in run("odds 2d6 --plot", tmp_path / "c.png", "--title", "word " * 3000).err


def test_a_line_through_hundreds_of_named_places_labels_only_some(run, write):
    pytest.importorskip("matplotlib")
    game = write(
        "g.toml", 'format = 1\n[rolls.t]\ntakes.n = { default = 1, names = { easy = 1 } }\nflags.a = "d500 > n"'
    )
    assert run("odds g.toml t n=1..400 --plot c.svg").status == 0
    assert 2 <= game.with_name("c.svg").read_text().count('id="xtick_') <= 20


def work_until_refused():
    done = 0
    with pytest.raises(probcalc.LimitError, match="limit on work"):
        while True:
            limits.spend(100)
            done += 100
    return done


def test_a_share_has_a_whole_allowance_and_costs_what_follows_nothing(monkeypatch):
    monkeypatch.setattr(limits, "WORK", 10_000)
    with limits.metered(3):
        limits.spend(20_000)
        with limits.own_share():
            assert work_until_refused() == 30_000
        with limits.own_share(500):
            assert work_until_refused() == 1_500
        assert work_until_refused() == 10_000


def test_all_the_shares_of_a_command_are_bounded_together(monkeypatch):
    monkeypatch.setattr(limits, "WORK", 100_000)
    done = []
    with limits.metered():
        for _ in range(100):
            with limits.own_share():
                done.append(work_until_refused())
    assert done[:5] == [100_000] * 5
    assert done[15] > 1_000
    assert sum(done) <= 800_000


def test_a_share_that_is_refused_at_once_leaves_the_others_their_time():
    with limits.metered():
        for _ in range(100):
            with pytest.raises(probcalc.LimitError), limits.own_share():
                limits.spend(10**12)
        with limits.own_share():
            limits.spend(limits.WORK)
            assert limits.spent() == limits.WORK


def test_a_share_does_not_escape_the_portion_that_holds_it():
    with limits.metered(), limits.portion(1_000):
        with limits.own_share():
            limits.spend(600)
        with limits.own_share():
            assert work_until_refused() == 400


def test_work_in_a_share_can_be_cancelled():
    def cancel(share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), limits.watched(cancel), limits.own_share():
        limits.spend(limits.WORK * 3 // 4)


def test_rows_whose_cost_is_given_back_still_report_their_progress():
    reports = []
    with limits.watched(reports.append), limits.metered():
        for _ in range(1_000):
            with limits.one_row():
                limits.spend(1_000)
    assert len(reports) == 1_000 * 1_000 // limits.Meter.REPORTS_EVERY
