"""Joins any reader to any writer, and writes a bank that a program holds."""

from __future__ import annotations

import datetime
import json
import os
from collections.abc import Mapping
from dataclasses import replace

from rebank import conservation
from rebank.errors import ConflictError, InputError
from rebank.formats import cline, discovery, openclaw, v3
from rebank.formats.location import Location
from rebank.model import Bank, Document, Plan, Role
from rebank.operations import load as loading
from rebank.operations.apply import apply, make_folder, privacy_masks, writing
from rebank.operations.load import Loaded, Project, Source
from rebank.operations.migrate import finished, to_v3
from rebank.operations.native import native_files
from rebank.operations.planning import make_plan, require_conserved, require_whole
from rebank.operations.read import find_export, open_bank, open_source, with_embedded
from rebank.operations.reformat import reformatted
from rebank.passes.archive import file_retired, report_caps
from rebank.passes.instructions.contract import add_contract
from rebank.passes.place import destinations
from rebank.passes.unpack import unpack_stories
from rebank.store.project import Folder
from rebank.writers import WRITERS, export, in_place

FORMATS = (*WRITERS, "json")


def plan_conversion(
    source: Source,
    to: str,
    out: str | os.PathLike[str] | None = None,
    *,
    date: datetime.date | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
    reformat: bool = False,
) -> Plan:
    """Plan a copy of a bank in another format. The source stays as it is.

    `out` is the folder for the copy, and no file there is overwritten. Without it, take the plan's
    `writes`.
    """
    project, location = open_source(source, encoding)
    require_whole(project)
    plan = _converted(project, location, to, date, date_order, reformat)
    if found := find_export(source):
        require_conserved({found[0]: _without_copies(found[1])}, plan.before)
        plan = replace(plan, format="json")
    if out is None:
        return replace(plan, root="", before={}, deletes=())
    if project.root and os.path.realpath(out) == project.root:
        raise InputError(f"{os.fspath(out)}: --out is the source itself. Use `rebank migrate`.")
    if project.root and cline.is_dedicated(location.folder):
        home = os.path.join(project.root, location.folder, "")
        if os.path.join(os.path.realpath(out), "").startswith(home):
            raise InputError(f"{os.fspath(out)}: --out is inside the source bank. Choose another.")
    return _into(out, replace(plan, masks=privacy_masks(plan)) if plan.root else plan, {})


def render(bank: Bank, format: str | None = None) -> dict[str, bytes]:
    """A bank's files in its own format, or in v3, cline, story or json. Nothing is written."""
    files = native_files(bank)
    if format in (None, bank.format):
        return files
    return dict(_converted(*open_bank(bank, files), format or "", None, None, False).writes)


def write(bank: Bank, directory: str | os.PathLike[str], format: str | None = None) -> None:
    """Write a bank into a project's folder, wholly or not at all. `undo` takes it back.

    A file is replaced only if it still holds what the bank was read from. None is deleted.
    """
    files = render(bank, format)
    read_from = {d.path: d.origin.data for d in bank.documents if d.origin}
    read_from |= {d.path: d.origin.data for d in bank.decisions if d.path and d.origin}
    above, name = os.path.split(os.path.realpath(directory))
    if name == bank.folder and any(os.path.exists(os.path.join(above, path)) for path in files):
        raise InputError(f"{directory}: this is a bank's own folder. Give the project's folder.")
    make_folder(directory)
    with writing(directory):
        apply(_into(directory, Plan("", "write", bank.format, {}, files), read_from))


def _converted(
    project: Project,
    location: Location,
    to: str,
    date: datetime.date | None,
    date_order: str | None,
    reformat: bool,
) -> Plan:
    if to not in FORMATS:
        raise InputError(f"The format {to!r} cannot be written. Use one of {', '.join(FORMATS)}.")
    loaded = loading.load(project, [location])
    if to == "json":
        bank = with_embedded(project, loaded, date_order)
        files = halfway = export.write(bank)
    else:
        bank = _at_v3_paths(project, loaded, to, date, date_order)
        files, halfway = WRITERS[to](bank), _one_file_each(bank)
        # The check knows an entry that becomes a file, and the reverse, so it runs for each step.
        require_conserved(halfway, files)
    if reformat:
        files = reformatted(files, {}, project.config)
    plan = make_plan(project, "convert", loaded, bank, halfway)
    lines = conservation.count_lines(plan.before, project.encoding)
    new = tuple(d for d in bank.decisions if to == "v3")
    return replace(plan, writes=files, deletes=(), lines_checked=lines, decisions=new)


def _at_v3_paths(
    project: Project, loaded: Loaded, to: str, date: datetime.date | None, date_order: str | None
) -> Bank:
    bank = unpack_stories(loaded.bank)
    if bank.format in discovery.IN_PLACE:
        bank = replace(bank, documents=tuple(_in_v3_role(d, bank.format) for d in bank.documents))
    incoming = () if bank.folder == v3.FOLDER else loaded.snapshot.files
    context = loading.make_context(
        project, Loaded(bank, loaded.snapshot), date, date_order, destinations(bank, incoming)
    )
    context = replace(context, untouchable=(), was_v3=bank.format == "v3")
    if bank.format == openclaw.FORMAT:
        from rebank.passes.openclaw.decisions import lift_marked

        bank = lift_marked(bank, context)
    bank = to_v3(project, bank, context, keeps_cline=False, is_repeat=False)
    if to != "v3":
        return file_retired(bank, context)  # A log has no cap, so no decision is cut into parts.
    context = replace(
        context, known={path for path in context.known if not path.startswith(v3.STORY)}
    )
    return report_caps(
        finished(add_contract(bank, context, False), context), context, was_compacted=False
    )


def _one_file_each(bank: Bank) -> dict[str, bytes]:
    named = (replace(d, path=d.path or f"{v3.STORY}#{n}.md") for n, d in enumerate(bank.decisions))
    return in_place.write(replace(bank, decisions=tuple(named)))


def _in_v3_role(document: Document, source_format: str) -> Document:
    """A workspace's MEMORY.md is today's state. Other resident memory is always read, as rules."""
    if document.role is Role.MEMORY:
        is_state = source_format == openclaw.FORMAT
        return replace(document, role=Role.ACTIVE if is_state else Role.RULES)
    return document if document.role is Role.ARCHIVE else replace(document, role=Role.REFERENCE)


def _without_copies(data: bytes) -> bytes:
    """An export lists the decisions of a log twice: on their own, and in the log's text."""
    content = json.loads(data)
    content["decisions"] = [d for d in content["decisions"] if d["path"] or not d["span"]]
    return json.dumps(content).encode()


def _into(out: str | os.PathLike[str], plan: Plan, replaceable: Mapping[str, bytes]) -> Plan:
    """A plan for the files that a folder lacks, or holds in their replaceable form."""
    root = os.path.realpath(out)
    before: dict[str, bytes] = {}
    if os.path.lexists(root):
        folder = Folder(root)
        before = {p: folder.read(p) for p in plan.writes if os.path.exists(folder.absolute(p))}
    writes = {path: data for path, data in plan.writes.items() if before.get(path) != data}
    for path in writes.keys() & before.keys():
        if before[path] != replaceable.get(path):
            raise ConflictError(
                f"{os.path.join(out, path)}: it exists with other text, and is not overwritten. "
                "Choose an empty folder, or read the bank again."
            )
    return replace(plan, root=root, before=before, writes=writes)
