"""Plans the compaction of a bank that stays in its layout."""

from __future__ import annotations

import datetime
from collections.abc import Collection
from dataclasses import replace

from rebank.context import Context
from rebank.errors import InputError
from rebank.formats import discovery, indexed, openclaw, sectioned
from rebank.model import Bank, Plan, Role
from rebank.operations import load as loading
from rebank.operations.load import Project, Source
from rebank.operations.planning import make_plan, require_whole
from rebank.passes.anchors import follow_anchors
from rebank.passes.archive import file_retired, report_caps
from rebank.passes.compaction import compact, overlong
from rebank.passes.decisions.dating import date_decisions, undated_sources
from rebank.passes.decisions.lift import lift_decisions
from rebank.passes.decisions.naming import name_decisions
from rebank.passes.relink import relink_decisions
from rebank.store import git
from rebank.store.blame import written_times
from rebank.writers import in_place


def plan_compaction(
    project: Source,
    *,
    date: datetime.date | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
    periods: Collection[str] = (),
) -> Plan:
    """Plan to bring a bank's live files within their caps. Nothing is written.

    In an OpenClaw workspace, logs' ages count from `date`, and `periods` names the finished
    folders of `operations/`.
    """
    periods = [periods] if isinstance(periods, str) else periods
    listed = openclaw.OPERATIONS.rstrip("/") if periods else None
    opened = loading.open_project(project, encoding, also=listed)
    require_whole(opened)
    location = loading.main_bank(opened)
    if location.format == openclaw.FORMAT:
        from rebank.operations.workspace import plan_workspace  # `migrate` must not pay for it.

        return plan_workspace(opened, location, periods, date, date_order)
    if periods:
        raise InputError("--period is for OpenClaw workspaces, and this is none. Leave it out.")
    if location.format in (indexed.FORMAT, *sectioned.FORMATS):
        raise InputError(
            f"{discovery.FORMAT_NAMES[location.format]}: no entry may leave it unasked, so it is "
            "not compacted. `rebank tidy` proposes what could go."
        )
    if not discovery.is_home(location):
        raise InputError(
            f"{location.folder or '.'}: a {discovery.FORMAT_NAMES[location.format]} has no caps "
            "and no archive. `rebank migrate --compact` moves it to v3 and compacts it."
        )
    loaded = loading.load(opened, [location])
    context = with_ages(opened, loaded, loading.make_context(opened, loaded, date, date_order))
    bank = compacted(opened, loaded.bank, context, has_story=context.was_v3)
    bank = file_retired(follow_anchors(name_decisions(bank, context), context), context)
    bank = report_caps(bank, context, was_compacted=True)
    return make_plan(opened, "compact", loaded, bank, in_place.write(bank))


def with_ages(project: Project, loaded: loading.Loaded, context: Context) -> Context:
    """The context with the overlong live files, and when git says that their lines were written."""
    documents = overlong(loaded.bank, context)
    active = (d.path for d in documents if d.role is Role.ACTIVE and project.root)
    times = {
        path: written_times(project.root, path, loaded.snapshot.files[path]) for path in active
    }
    return replace(context, overlong={document.path for document in documents}, written=times)


def compacted(project: Project, bank: Bank, context: Context, has_story: bool = True) -> Bank:
    """A bank within its caps. In v3, settled decisions leave an overlong file first."""
    if context.was_v3 and not context.moves:
        bank = with_decisions_lifted(
            project, bank, context, [d.path for d in overlong(bank, context)]
        )
        bank = relink_decisions(bank, context)
    return compact(bank, context, has_story)


def with_decisions_lifted(
    project: Project, bank: Bank, context: Context, paths: Collection[str]
) -> Bank:
    """A bank with the decisions of these documents taken out and dated."""
    sources = {
        document.path: document.text
        for document in reversed(bank.documents)
        if document.path in paths
    }
    bank = lift_decisions(bank, context, paths)
    undated = undated_sources(bank) if project.root else ()
    return date_decisions(
        bank, {path: git.line_dates(project.root, path) for path in undated}, sources
    )
