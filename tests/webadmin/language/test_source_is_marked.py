"""Reads the source itself, so it also covers the branches that no other test reaches."""

import ast
import re
from functools import cache
from string import Formatter
from typing import NamedTuple

import pytest
from jinja2 import Environment, nodes

from tests.webadmin.language.pseudo import ROOT, extracted, unmarked

# Each marking function, and how many literals it begins with.
MARKS = {"_": 1, "pgettext": 2, "ngettext": 2, "N_": 1, "Nn_": 2}
KEY_NAMES = r"Shift\+\w?|^(Space|Esc|Escape|Enter|Tab|Backspace|Process|Key|Digit|Numpad|Arrow\w*)$"
# Only the command line and the service's own log print the refusals of these.
COMMAND_LINE = (
    "domain/application/audit/checkpoints.py",
    "domain/application/installation/",
    *(f"domain/audit/{name}.py" for name in ("checkpoint", "keys", "pack")),
    *(f"domain/game/{name}.py" for name in ("odds", "roads", "rules_file")),
    *(f"domain/store/{name}.py" for name in ("archive", "files", "installation", "schema")),
    *(f"domain/store/{name}.py" for name in ("sqlite", "postgres/__init__", "postgres/engine")),
    "domain/toml_file.py",
    *(f"shoe_driver/{name}.py" for name in ("code_table", "last_known", "ports", "replay")),
    "shoe_driver/protocols/base.py",
    "shoe_driver/reader_file.py",
    "shoe_driver/scenarios/",
    "shoe_driver/simulator/",
    "webadmin/cli/",
    "webadmin/service/",
)


class Mark(NamedTuple):
    function: str
    literals: list  # None for an argument that is not one
    values: set | None  # None if they are given as **values

    @property
    def forms(self):
        return self.literals[1:] if self.function == "pgettext" else self.literals

    @property
    def is_sound(self):
        if None in self.literals:
            return False
        named = set().union(*map(names_in, self.forms))
        implied = {"count"} if self.function == "ngettext" else set()
        return (
            self.values is None or self.function.startswith("N") or named <= self.values | implied
        )


def names_in(message):
    names = {name for _text, name, _spec, _conversion in Formatter().parse(message)} - {None}
    return names | {"href"} if "<a>" in message else names


def sources(*patterns):
    paths = (path for pattern in patterns for path in ROOT.glob(pattern))
    return {path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in paths}


@cache
def modules():
    found = sources("domain/**/*.py", "shoe_driver/**/*.py", "webadmin/**/*.py")
    return {path: ast.parse(text) for path, text in found.items()}


@cache
def templates():
    found = sources("webadmin/templates/**/*.html")
    del found["webadmin/templates/api/reference.html"]  # which is in English only
    return {path: Environment().parse(text) for path, text in found.items()}


def scripts():
    return sources("webadmin/static/**/*.js")


def called(node):
    return (
        getattr(node.func, "id", getattr(node.func, "attr", "")) if type(node) is ast.Call else ""
    )


def marks_in_module(tree):
    for call in ast.walk(tree):
        if (name := called(call)) in MARKS and type(call.func) is ast.Name:
            given = call.args[: MARKS[name]]
            literals = [arg.value if type(arg) is ast.Constant else None for arg in given]
            values = {keyword.arg for keyword in call.keywords}
            yield Mark(name, literals, None if None in values else values)


def marks_in_template(tree):
    for call in tree.find_all(nodes.Call):
        if (name := getattr(call.node, "name", "")) in MARKS:
            given = call.args[: MARKS[name]]
            literals = [arg.value if type(arg) is nodes.Const else None for arg in given]
            yield Mark(name, literals, None if call.dyn_kwargs else {k.key for k in call.kwargs})


def marks_in_script(text):
    for literal in re.findall(r'\b_\((?:"([^"]*)"[,)])?', text):
        yield Mark("_", [literal or None], None)


@cache
def marks():
    kinds = (
        (modules(), marks_in_module),
        (templates(), marks_in_template),
        (scripts(), marks_in_script),
    )
    return [(p, mark) for files, find in kinds for p, tree in files.items() for mark in find(tree)]


def written_by(node):
    """All the literal text that a part of a template can write, down every branch."""
    match node:
        case nodes.TemplateData(data=text) | nodes.Const(value=str(text)):
            return text
        case nodes.Block(name="page_class" | "body_class"):
            return ""
        case nodes.Macro(name="_marks" | "_behind" | "_overtaken" | "_left_alone"):  # not text
            return ""
        case nodes.CondExpr():
            parts = [node.expr1, node.expr2]
        case nodes.Filter():
            parts = [node.node]
        case nodes.Output() | nodes.Concat() | nodes.Or() | nodes.Add() | nodes.Mod():
            parts = node.iter_child_nodes()
        case nodes.Template() | nodes.Stmt():
            parts = [part for part in node.iter_child_nodes() if isinstance(part, nodes.Stmt)]
        case _:
            return ""
    return "".join(map(written_by, parts))


def literals_in_template(node):
    if isinstance(node, nodes.Const) and isinstance(node.value, str):
        yield node.value
    is_mark = isinstance(node, nodes.Call) and getattr(node.node, "name", "") in MARKS
    for part in node.iter_child_nodes():
        if not (is_mark and type(part) is nodes.Const) and not isinstance(node, nodes.Compare):
            yield from literals_in_template(part)


def reads_as_text(literal):
    """Classes, names and addresses are in lower case, and none of them ends a sentence."""
    words = re.sub(rf"\$\{{[^}}]*\}}|{KEY_NAMES}|Sabot|JSON Lines|Content-Type", "", literal)
    return bool(re.search(r"(^|\s)[A-Z][a-z]|[a-z] [a-z]+[.?…]$", words))


def unmarked_in_template(tree):
    passed_on = set(filter(reads_as_text, literals_in_template(tree)))
    return unmarked(written_by(tree)) | passed_on


def unmarked_in_script(text):
    pieces = re.findall(r"""//.*|/\*(?s:.*?)\*/|\b_\("[^"]*"|"([^"\n]*)"|`([^`]*)`""", text)
    return {literal for piece in pieces for literal in piece if reads_as_text(literal)}


@cache
def refusal_classes():
    classes = [n for tree in modules().values() for n in tree.body if type(n) is ast.ClassDef]
    names = {"SabotError"}
    while more := {c.name for c in classes if names & set(map(ast.unparse, c.bases))} - names:
        names |= more
    return names - {"DamagedRows"}  # it is given the name of a table


def has_bare_words(node):
    if type(node) is ast.Constant:
        return isinstance(node.value, str) and bool(re.search("[A-Za-z]{2}", node.value))
    is_glue = type(node) in (ast.JoinedStr, ast.BinOp, ast.BoolOp)
    parts = [node.body, node.orelse] if type(node) is ast.IfExp else []
    return any(map(has_bare_words, ast.iter_child_nodes(node) if is_glue else parts))


def unmarked_refusals(tree):
    calls = [node for node in ast.walk(tree) if called(node) in refusal_classes() and node.args]
    return {ast.unparse(call.args[0]) for call in calls if has_bare_words(call.args[0])}


def faults(files, find):
    return [(path, text) for path, source in files.items() for text in find(source)]


def test_every_mark_is_a_literal_and_is_given_its_values():
    assert [(path, mark) for path, mark in marks() if not mark.is_sound] == []


def test_babel_extracts_every_mark():
    found = {(path, english) for path, english, _meaning in extracted()}
    marked = {
        (path, tuple(mark.forms) if len(mark.forms) > 1 else mark.forms[0])
        for path, mark in marks()
        if not path.startswith("webadmin/cli/")
    }
    assert {path.rpartition(".")[2] for path, _english in marked} == {"py", "html", "js"}
    assert marked == found


def test_templates_have_no_unmarked_text():
    assert faults(templates(), unmarked_in_template) == []


def test_scripts_have_no_unmarked_text():
    assert faults(scripts(), unmarked_in_script) == []


def test_no_refusal_that_can_reach_a_screen_is_unmarked():
    shown = {path: tree for path, tree in modules().items() if not path.startswith(COMMAND_LINE)}
    assert faults(shown, unmarked_refusals) == []


@pytest.mark.parametrize(
    "template",
    [
        "<p>paid</p>",
        '<input placeholder="why">',
        '{% if a %}{{ _("Paid") }}{% else %}owed{% endif %}',
        '<b>{{ "short" if a else _("over") }}</b>',
        '{{ number ~ " left" }}',
        '{{ forms.input("name", "Name") }}',
        '{{ _("Seat {seat}", seat="Nine") }}',
    ],
)
def test_unmarked_text_in_a_template_is_found(template):
    assert unmarked_in_template(Environment().parse(template))


@pytest.mark.parametrize("script", ['tell("No card.");', "say(`${who} bought in.`);"])
def test_unmarked_text_in_a_script_is_found(script):
    assert unmarked_in_script(script)


@pytest.mark.parametrize(
    "code",
    ['raise LateBet("Too late.")', 'raise BadValue(f"No {x}.")', 'NotFound(_("No.") + " Sorry.")'],
)
def test_an_unmarked_refusal_is_found(code):
    assert unmarked_refusals(ast.parse(code))


@pytest.mark.parametrize("code", ['_(f"No {x}.")', "_(text)", '_("No {seat}.", chair=1)'])
def test_an_unsound_mark_is_found(code):
    assert [mark.is_sound for mark in marks_in_module(ast.parse(code))] == [False]
