import ast
import re
import subprocess
import sys
from collections import Counter
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

from probcalc.game.file import shipped

ROOT = Path(__file__).parent.parent
LAYERS = {
    "probcalc": "__main__ cli api web manuscript options render questions answers game anydice_programs "
    "engine language bounded exact files limits errors usage phrases records runtime lazy",
    "probcalc.game": "fights characters file comparing asking measuring random_numbers chains rolls mdp model",
    "probcalc.engine": "symbolic bind solve terms",
    "probcalc.render": "pages formats figures page screen",
}
"""In each of these packages, a part imports only the parts after it."""
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted((ROOT / "probcalc").rglob("*.py"))
}
BORDERS = {
    "probcalc.answers.distribution",
    "probcalc.answers.formula",
    "probcalc.engine.solve.dealing.on_icepool",
    "probcalc.engine.symbolic.generating",
    "probcalc.exact.recurrences",
    "probcalc.exact.power_series",
    "probcalc.render.formats.pictures",
    "probcalc.render.pages.formula",
    "probcalc.web.rewriting",
}
"""The modules that handle the untyped values of icepool, sympy, matplotlib and tomlkit."""
MOST_MODULES = 150
"""How many of our own modules a simple question may load."""
CHARGES = {
    "exact": "weights=16 markov=6 mdp=2 "
    "convolution=4 order_statistics=7 polynomials=3 pools=5 power_series=3 recurrences=7",
    "bounded": "graphs=1",
    "engine.terms": "term=3 graph=4 dice=3 pools=3 sums=1",
    "engine.bind": "evaluation=1 scope=1 binder=2 extra_dice=1",
    "engine.solve": "solver=1 kernels=2 folding=1 dealer=1 parametric=3 restaging=1 sharing=1 truncation=1",
    "engine.solve.dealing": "machine=1 mixed=4 on_icepool=5 pruning=1 tallies=1",
    "engine.symbolic": "dominance=1 ehrhart=4 fourier_motzkin=2",
    "anydice_programs": "interpreter=3 expressions=1 functions=2 calls=2 scopes=2 values=2",
    "game": "chains.moments=2 mdp.actions=1 mdp.model=2 mdp.stages=1",
    "questions": "guides=1 searching=1 tune_claims=1",
    "answers": "distribution=1",
    "render": "figures=1",
    "manuscript": "prose=1",
    "web": "faults=1",
}
"""The modules that may charge the meter, each with the most places in which it does."""


@cache
def parsed(path):
    return ast.parse(path.read_text(encoding="utf-8"))


def imported_by(node):
    if isinstance(node, ast.ImportFrom):
        assert not node.level, "an import names its module in full"
        return [f"{node.module}.{alias.name}" for alias in node.names]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def imports(path):
    """Wherever they stand, so those under TYPE_CHECKING too."""
    return [name for node in ast.walk(parsed(path)) for name in imported_by(node)]


def own_imports(module):
    names = [name for name in imports(SOURCES[module]) if name.partition(".")[0] == "probcalc"]
    return {name if name in SOURCES else name.rpartition(".")[0] for name in names}


def parts_using_parts(package):
    """For each file or folder of the package, the others that it imports."""

    def part_of(module):
        return module.removeprefix(f"{package}.").partition(".")[0]

    uses = {}
    for module in SOURCES:
        if module.startswith(f"{package}."):
            used = {part_of(name) for name in own_imports(module) if name.startswith(f"{package}.")}
            uses.setdefault(part_of(module), set()).update(used - {part_of(module)})
    return uses


def circle_in(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1]
    return None


@pytest.mark.parametrize("package", LAYERS)
def test_imports_point_down_the_layers(package):
    order, uses = LAYERS[package].split(), parts_using_parts(package)
    assert sorted(uses) == sorted(order)
    assert [(part, used) for part in order for used in uses[part] if order.index(used) < order.index(part)] == []


def test_no_modules_import_each_other_in_a_circle():
    assert circle_in({module: own_imports(module) for module in SOURCES}) is None


def test_no_parts_of_any_package_import_each_other_in_a_circle():
    packages = [module for module, path in SOURCES.items() if path.name == "__init__.py"]
    assert [circle for package in packages if (circle := circle_in(parts_using_parts(package)))] == []


def test_our_own_modules_are_imported_at_the_top():
    """The package's own `__init__` hands on the API lazily, so that the command line starts without it."""
    for module in SOURCES.keys() - {"probcalc"}:
        tree = parsed(SOURCES[module])
        nested = [name for node in ast.walk(tree) if node not in tree.body for name in imported_by(node)]
        assert [name for name in nested if name.startswith("probcalc")] == [], module


def test_no_two_classes_share_a_name():
    nodes = [node for path in SOURCES.values() for node in ast.walk(parsed(path))]
    uses = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert uses["Binder"] == 1
    assert [name for name, count in uses.items() if count > 1] == []


def test_any_stands_only_at_the_borders_with_libraries():
    assert {module for module, path in SOURCES.items() if "typing.Any" in imports(path)} <= BORDERS


def test_the_meter_is_charged_only_in_the_listed_places():
    """A new loop should pay through a container, such as `Weights` or a term, and not by a charge of its own."""
    allowed = Counter()
    for package, modules in CHARGES.items():
        for name, most in (each.split("=") for each in modules.split()):
            allowed[f"probcalc.{package}.{name}"] = int(most)
    found = Counter()
    for module, path in SOURCES.items():
        attributes = [ast.unparse(node) for node in ast.walk(parsed(path)) if isinstance(node, ast.Attribute)]
        found[module] = sum(name.startswith("limits.spend") for name in attributes)
        assert [name for name in imports(path) if name.startswith("probcalc.limits.spend")] == [], module
    assert found["probcalc.exact.weights"]
    assert found - allowed == {}


def test_no_message_below_the_doors_spells_an_option():
    """`usage.option` spells one for whoever asked. A verdict's commands are for a shell, whoever asked."""
    spelling = ("cli", "web", "options", "manuscript", "render", "usage", "questions.check")
    for module, path in SOURCES.items():
        if not module.removeprefix("probcalc.").startswith(spelling):
            nodes = list(ast.walk(parsed(path)))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            texts = [str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
            assert [text for text in texts if re.search("--[a-z]", text)] == [], module


def test_the_folders_of_the_tests_mirror_those_of_the_source():
    folders = {path.parent.relative_to(ROOT / "tests") for path in (ROOT / "tests").rglob("test_*.py")}
    assert [folder for folder in folders if not (ROOT / "probcalc" / folder).is_dir()] == []


def test_the_oracle_shares_no_code_with_the_product():
    used = {name.split(".")[0] for path in (ROOT / "tests" / "oracle").glob("*.py") for name in imports(path)}
    assert "fractions" in used and not used & {"probcalc", "icepool", "sympy"}


def test_no_python_names_a_shipped_game_or_evaluates_text():
    for path in SOURCES.values():
        for node in ast.walk(parsed(path)):
            # "pool" is also a function of the language.
            assert not (isinstance(node, ast.Constant) and node.value in {*shipped.names()} - {"pool"}), path
            assert getattr(node, "id", getattr(node, "attr", "")) not in ("eval", "exec", "sympify", "parse_expr"), path


def test_the_command_line_loads_no_engine_before_it_pauses_the_collector():
    code = "import sys, probcalc.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "probcalc.cli" in loaded and "probcalc.engine" not in loaded


def test_a_simple_question_loads_nothing_heavy():
    code = "import sys; from probcalc import cli; cli.run('odds pbta move stat=1'.split()); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", code], capture_output=True, encoding="utf-8", check=True
    ).stdout.split()
    assert "probcalc.engine.solve.solver" in loaded
    assert len([name for name in loaded if name.partition(".")[0] == "probcalc"]) <= MOST_MODULES
    assert not {"sympy", "icepool", "matplotlib", "markdown_it", "json", "difflib", "probcalc.api"} & {*loaded}
    assert not {"prompt_toolkit", "platformdirs", "probcalc.cli.prompt"} & {*loaded}
