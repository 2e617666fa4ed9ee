"""The YAML file in which a person approves proposals."""

from __future__ import annotations

import io
import os
from collections.abc import Mapping
from typing import Any

from rebank.errors import InputError, WriteError
from rebank.text.encoding import decode

SCHEMA = "rebank.tidy-plan"
VERSION = 1
_HEAD = (
    "# Set `approve: true` on the proposals that you want, and change nothing else.\n"
    "# Then run: rebank tidy --apply THIS-FILE\n"
)
_LARGEST = 2**22


def write(path: str | os.PathLike[str], plan: Mapping[str, Any]) -> None:
    """Save a plan. Only an earlier plan is written over."""
    from ruamel.yaml import YAML

    if os.path.lexists(path):
        try:
            read(path)
        except InputError:
            raise WriteError(
                f"{os.fspath(path)}: it exists and is not a tidy plan. Choose another name."
            ) from None
    yaml, stream = YAML(), io.StringIO()
    yaml.width = 4096
    yaml.dump({"schema": SCHEMA, "version": VERSION, **plan}, stream)
    try:
        with open(path, "w", encoding="utf-8") as file:
            file.write(_HEAD + stream.getvalue())
    except OSError as error:
        raise WriteError(f"{os.fspath(path)}: {error.strerror}.") from None


def read(path: str | os.PathLike[str]) -> dict[str, Any]:
    """A saved plan. Every value is a string, as it was written."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    name = os.fspath(path)
    try:
        with open(path, "rb") as file:
            plan = YAML(typ="base").load(decode(name, file.read(_LARGEST))[0])
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {error.strerror}.") from None
    except (YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "it cannot be parsed"
        raise InputError(f"{name}:{mark.line + 1 if mark else 1}: {problem}.") from None
    if not isinstance(plan, dict) or plan.get("schema") != SCHEMA:
        raise InputError(f"{name}: not a tidy plan. Make one with `rebank tidy --plan FILE`.")
    if plan.get("version") != str(VERSION):
        raise InputError(
            f"{name}: a plan of version {plan.get('version')}, and this rebank reads version "
            f"{VERSION}. Make a new one with `rebank tidy --plan FILE`."
        )
    return plan
