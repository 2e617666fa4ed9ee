"""Pins the public surface. A line of fixtures/surface.txt may be added, and never removed.

`python tests/test_surface.py` prints the surface as it is now.
"""

import dataclasses
import enum
import inspect
import re

import click

import rebank
from helpers import ROOT
from rebank.cli import main


def library_lines():
    for name in rebank.__all__:
        value = getattr(rebank, name)
        if isinstance(value, enum.EnumType):
            yield from (f"{name}.{member.name} = {member.value}" for member in value)
        elif isinstance(value, type) and issubclass(value, Exception):
            yield f"{name}({value.__base__.__name__})"
        elif dataclasses.is_dataclass(value):
            fields = [field.name for field in dataclasses.fields(value)]
            yield from (
                f"{name}.{field} is field {n}" for n, field in enumerate(fields) if field[0] != "_"
            )
            yield from (f"{name}.{x}" for x in vars(value) if x[0] != "_" and x not in fields)
        else:
            for n, parameter in enumerate(inspect.signature(value).parameters.values()):
                place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"argument {n}"
                yield f"{name}({parameter.replace(annotation=parameter.empty)}) is {place}"


def commands(command=main, name="rebank"):
    yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from commands(command.get_command(context, child), f"{name} {child}")


def command_lines():
    for name, command in commands():
        for parameter in command.params:
            choices = getattr(parameter.type, "choices", [""])
            yield from (f"{name} {flag} {c}".strip() for flag in parameter.opts for c in choices)


def surface():
    return sorted([*library_lines(), *command_lines()])


def test_the_surface_is_the_pinned_one():
    assert surface() == (ROOT / "fixtures/surface.txt").read_text("utf-8").splitlines()


def test_each_command_has_an_example_and_a_place_in_the_docs():
    page = (ROOT / "docs/commands.md").read_text("utf-8")
    for name, command in commands():
        assert re.search(r"Examples?:\n", command.help), name
        assert f"`{name.split()[:2][-1]} " in page or name == "rebank"


def test_the_links_of_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        text = re.sub(r"(?s)```.*?```|`[^`\n]*\]\([^`\n]*`", "", page.read_text("utf-8"))
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


if __name__ == "__main__":
    print(*surface(), sep="\n")
