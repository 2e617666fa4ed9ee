"""Hook input as Claude Code sends it, and a small healthy bank."""

import json

from helpers import rebank, write_tree

DECISION = ".ai/story/2026-01-05-cents.md"
CENTS = (
    "# Store cents\n\nDate: 2026-01-05\n\nRounding reached an invoice.\n금액은 정수로 저장한다.\n"
)
LOG = "# Decisions\n\n## 2026-01-05 - Store cents\n\nRounding reached an invoice.\n"
ROO = {
    "memory-bank/activeContext.md": "# Active\n\nWriting the export.\n",
    "memory-bank/productContext.md": "# Product\n\nInvoices.\n",
    "memory-bank/decisionLog.md": LOG,
}


def healthy_bank(root):
    root.mkdir(exist_ok=True)
    assert rebank("init", root, "--yes").exit_code == 0
    return write_tree(root, {DECISION: CENTS})


def _event(root, name, **fields):
    common = {"session_id": "abc123", "transcript_path": str(root / "abc123.jsonl")}
    return {**common, "cwd": str(root), "hook_event_name": name, **fields}


def start(root):
    return _event(root, "SessionStart", source="startup")


def write(root, name, content):
    """Write a file as the Write tool does, and return the hook's input."""
    path = root / name
    original = path.read_text("utf-8") if path.exists() else None
    write_tree(root, {name: content})
    response = {"type": "create" if original is None else "update", "filePath": str(path)}
    response |= {"content": content, "structuredPatch": [], "originalFile": original}
    request = {"file_path": str(path), "content": content}
    return _event(
        root, "PostToolUse", tool_name="Write", tool_input=request, tool_response=response
    )


def edit(root, name, old, new, with_original=True):
    """Change a file as the Edit tool does, and return the hook's input."""
    path = root / name
    original = path.read_text("utf-8")
    assert old in original
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode(), 1))
    request = {"file_path": str(path), "old_string": old, "new_string": new, "replace_all": False}
    response = {"filePath": str(path), "oldString": old, "newString": new, "userModified": False}
    response["originalFile"] = original if with_original else None
    return _event(root, "PostToolUse", tool_name="Edit", tool_input=request, tool_response=response)


def context(output, event):
    """What a hook's output tells the agent."""
    if not output:
        return ""
    answer = json.loads(output)["hookSpecificOutput"]
    assert answer["hookEventName"] == event["hook_event_name"]
    return answer["additionalContext"]


def told(event):
    name = "session-start" if event["hook_event_name"] == "SessionStart" else "post-edit"
    result = rebank("hook", name, input=json.dumps(event))
    assert (result.exit_code, result.stderr) == (0, "")
    return context(result.stdout, event)
