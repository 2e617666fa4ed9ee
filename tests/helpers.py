"""Folders as plain data, and the command run in this process."""

import datetime
import json
import os
import subprocess
from pathlib import Path

import jsonschema
from click.testing import CliRunner

from rebank.cli import main
from rebank.operations.migrate import plan_migration

ROOT = Path(__file__).resolve().parent.parent
TODAY = datetime.date(2026, 6, 1)


def write_tree(root, files):
    for name, data in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
    return root


def read_tree(root):
    """Every file's bytes, but for those of git and of the journal."""
    tree = {}
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name not in (".git", ".rebank")]
        for name in names:
            path = Path(folder, name)
            tree[path.relative_to(root).as_posix()] = path.read_bytes()
    return tree


def rebank(*arguments, input=None):
    """Run the command. A traceback fails the test."""
    return CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)


def migrated(files, **options):
    """The text of every file after `migrate --compact`, worked out in memory."""
    plan = plan_migration(files, **{"compact": True, "date": TODAY, **options})
    after = {name: data for name, data in files.items() if name not in plan.deletes} | plan.writes
    return {n: d if isinstance(d, str) else d.decode(errors="replace") for n, d in after.items()}


def git(root, *arguments, date=None):
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    if date:
        environment |= dict.fromkeys(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"], f"{date}T12:00:00Z")
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *arguments]
    result = subprocess.run(command, cwd=root, env=environment, capture_output=True, check=True)
    return result.stdout.decode()


def commit_all(root, date=None):
    git(root, "init", "--quiet")
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--message", "State", date=date)


def validated(output, name):
    """JSON output, once it has passed its schema."""
    value = json.loads(output)
    schema = json.loads((ROOT / "schemas" / f"{name}.v1.schema.json").read_text("utf-8"))
    jsonschema.Draft202012Validator(schema).validate(value)
    return value
