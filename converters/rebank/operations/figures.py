"""What each agent loads before a plan and after it, and why its owner should read the plan."""

from __future__ import annotations

from dataclasses import replace

from rebank.model import Plan
from rebank.operations.load import Project


def with_figures(project: Project, plan: Plan) -> Plan:
    """The plan with its `agents` and its `risk_reasons`."""
    reasons = [note.message for note in plan.notes if note.code == "second-bank"]
    return replace(plan, risk_reasons=tuple(reasons))
