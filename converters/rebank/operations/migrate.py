"""Plans the migration of a project's bank to v3."""

from __future__ import annotations

import datetime
import os
from collections.abc import Collection
from dataclasses import replace

from rebank.context import Context
from rebank.edits import with_notes
from rebank.errors import InputError
from rebank.formats import cline, discovery, openclaw, v3
from rebank.formats.location import Location
from rebank.model import Bank, Note, Plan, Role
from rebank.operations import load as loading
from rebank.operations.compact import compacted, with_ages, with_decisions_lifted
from rebank.operations.load import Project, Source
from rebank.operations.nearby import nearby_instructions
from rebank.operations.planning import make_plan, require_whole
from rebank.operations.reformat import reformatted
from rebank.passes.anchors import follow_anchors
from rebank.passes.archive import file_retired, report_caps
from rebank.passes.decisions.naming import name_decisions
from rebank.passes.instructions.contract import add_contract
from rebank.passes.instructions.repoint import repoint_paths, report_leftovers
from rebank.passes.instructions.retire import holds_only_templates, retire_orders
from rebank.passes.instructions.settings import retire_settings
from rebank.passes.known_text import drop_known
from rebank.passes.place import destinations, place
from rebank.passes.relink import relink_moved, with_old_targets
from rebank.passes.repair import repair_fences
from rebank.passes.unpack import unpack_stories
from rebank.writers import v3 as v3_writer

_OWN_ROLES = frozenset({Role.RULES, Role.ACTIVE, Role.STORY})


def plan_migration(
    project: Source,
    *,
    compact: bool = False,
    source: str | os.PathLike[str] | None = None,
    keep_source: bool = False,
    date: datetime.date | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
    reformat: bool = False,
) -> Plan:
    """Plan the move of a project's memory to the v3 layout. Nothing is written.

    `source` names the bank to import, from the project's folder. `date` names the archive files.
    """
    named = None if source is None else _inside(project, os.fspath(source))
    opened = loading.open_project(project, encoding, also=named)
    require_whole(opened)
    imported = _bank_to_import(opened, named)
    if imported and imported not in opened.banks:
        opened = replace(opened, banks=[*opened.banks, imported])
    incoming = imported.files if imported else {}
    own = {p: role for p, role in v3.roles_in(opened.files.paths).items() if p not in incoming}
    locations = [Location(opened.home.format if opened.home else "v3", v3.FOLDER, own)]
    around = opened.instruction_files
    around |= nearby_instructions(opened, imported, around)
    moving = [*incoming, *(path for path, role in own.items() if role is Role.STORY)]
    around |= loading.referring_files(opened, moving, {**own, **incoming, **around})
    loaded = loading.load(opened, [*locations, imported] if imported else locations, around)
    loaded = replace(loaded, bank=unpack_stories(loaded.bank))
    context = loading.make_context(
        opened, loaded, date, date_order, destinations(loaded.bank, incoming)
    )
    context = with_ages(opened, loaded, context) if compact else context

    others = [
        b for b in opened.banks if b is not opened.home and not b.files.keys() & incoming.keys()
    ]
    others = [bank for bank in others if bank.format not in discovery.IN_PLACE]
    keeps_cline = not imported and any(bank.format in cline.FORMATS for bank in others)
    has_history = any(path.startswith(v3.STORY) for path in opened.files.paths)
    repeats = (
        [path for path in context.moves if path in loaded.snapshot.files] if has_history else []
    )

    bank = to_v3(opened, loaded.bank, context, keeps_cline, is_repeat=bool(repeats))
    bank = retire_settings(bank)
    bank = add_contract(bank, context, every_agent=bool(context.moves) or not context.was_v3)
    bank = compacted(opened, bank, context) if compact else bank
    bank = finished(bank, context)
    bank = report_caps(report_leftovers(bank, context, keeps_cline), context, compact)
    bank = with_notes(bank, map(_other_bank, others))
    files = v3_writer.write(bank)
    if reformat:
        files = reformatted(files, loaded.snapshot.files, opened.config)
    keep = context.moves if keep_source else ()
    return make_plan(opened, "migrate", loaded, bank, files, keep, repeats)


def to_v3(
    project: Project, bank: Bank, context: Context, keeps_cline: bool, is_repeat: bool
) -> Bank:
    """Every document at its v3 path and every decision on its own, still without a file name."""
    read = bank
    bank = repair_fences(bank, context.moves)
    bank = with_decisions_lifted(project, bank, context, holders_of_decisions(bank, context))
    is_fresh = (
        bool(context.moves) and context.was_v3 and holds_only_templates(_home_part(read, context))
    )
    live = [d.path for d in bank.documents if d.role in v3.PATHS]
    templates = [path for path in live if path in context.moves or is_fresh or not context.was_v3]
    bank = retire_orders(bank, context, keeps_cline, templates)
    if is_repeat:
        bank = drop_known(bank, context, _home_part(read, context))
    bank = with_old_targets(bank, relink_moved(bank, context))
    return place(repoint_paths(bank, context), context)


def finished(bank: Bank, context: Context) -> Bank:
    """The last steps before a v3 bank is written."""
    return file_retired(follow_anchors(name_decisions(bank, context), context), context)


def _home_part(bank: Bank, context: Context) -> Bank:
    inside = (
        d for d in bank.documents if d.path.startswith(".ai/") and d.path not in context.moves
    )
    return replace(bank, documents=tuple(inside))


def holders_of_decisions(bank: Bank, context: Context) -> Collection[str]:
    """A v3 bank's own files, a `rules.md`, and an architecture over its cap all stay whole."""
    paths = []
    for document in bank.documents:
        role = document.role
        if document.path in context.moves:
            paths += [document.path] * (role is Role.STORY or role in v3.PATHS)
        elif role in v3.PATHS and role is not Role.RULES and not context.was_v3:
            paths += [document.path] * (
                role is not Role.ARCHITECTURE or v3.fits(document, context.config)
            )
    return paths


def _bank_to_import(project: Project, named: str | None) -> Location | None:
    home = project.home
    if named is not None:
        if named in (v3.FOLDER, v3.OLD_STORY) and home:
            return None
        folder, _, name = named.rpartition("/")
        if folder and name == v3.FOLDER:
            raise InputError(f"{named}: another project's bank. Run `rebank migrate {folder}`.")
        return discovery.bank_at(named, project.files)
    main = loading.main_bank(project)
    if main.format in discovery.IN_PLACE:
        cure = "compact" if main.format == openclaw.FORMAT else "tidy"
        raise InputError(
            f"{discovery.FORMAT_NAMES[main.format]}: its agent needs this layout, so it is not "
            f"migrated. Use `rebank {cure}`, or copy it with `rebank convert --to v3`."
        )
    foreign = [b for b in project.banks if b is not home and b.format not in discovery.IN_PLACE]
    if not foreign:
        return None
    # Other tools keep an `architecture.md` or a `roadmap.md` in `.ai/` too.
    is_own = home and (home.format == "v3" or not _OWN_ROLES.isdisjoint(home.files.values()))
    if home and is_own and not holds_only_templates(loading.load(project, [home]).bank):
        return None
    chosen = loading.choose_foreign(project, foreign)
    if not chosen.folder and cline.is_dedicated(os.path.basename(project.root)):
        raise loading.no_bank(project)
    return chosen


def _inside(project: Source, source: str) -> str:
    """The path of `--source` in the project. It may be given from there or from here."""
    if not isinstance(project, (str, os.PathLike)):
        return source.strip("/")
    root = os.path.realpath(project)
    full = os.path.join(root, source)
    full = os.path.realpath(full if os.path.exists(full) else source)
    if not os.path.exists(full):
        raise InputError(f"{source}: no such file or folder. Check the path of --source.")
    if os.path.commonpath([root, full]) != root:
        raise InputError(f"{source}: outside the project. Use `rebank convert`, or copy it in.")
    return os.path.relpath(full, root).replace(os.sep, "/") if full != root else ""


def _other_bank(bank: Location) -> Note:
    name = discovery.FORMAT_NAMES[bank.format]
    message = (
        f"A second bank ({name}) was left alone. Import it with --source {bank.folder or '.'}."
    )
    return Note("second-bank", message, bank.folder or ".")
