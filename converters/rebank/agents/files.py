"""The files in which coding agents find their instructions."""

from __future__ import annotations

from rebank.model import Role
from rebank.text.paths import is_markdown
from rebank.text.patterns import regex

AGENTS = "AGENTS.md"
CLAUDE = "CLAUDE.md"
IMPORTERS = (CLAUDE, "GEMINI.md")  # These follow `@path`; the others need a sentence.
# A file that is one agent's way in.
ENTRY_FILES = (
    *IMPORTERS,
    "AGENTS.override.md",  # Codex reads it in place of AGENTS.md.
    ".github/copilot-instructions.md",
    ".clinerules",
    ".cursorrules",
    ".windsurfrules",
    ".roorules",
    ".kilocoderules",
    "codex.md",
)
# A folder whose files an agent loads, with the name and the front matter of a pointer in it.
ENTRY_FOLDERS = {
    ".clinerules/": ("project-memory.md", ""),
    ".cline/rules/": ("project-memory.md", ""),
    ".roo/rules/": ("project-memory.md", ""),
    ".kilocode/rules/": ("project-memory.md", ""),
    ".kilo/rules/": ("project-memory.md", ""),
    ".cursor/rules/": ("project-memory.mdc", "---\nalwaysApply: true\n---\n"),
    ".windsurf/rules/": ("project-memory.md", "---\ntrigger: always_on\n---\n"),
    ".devin/rules/": ("project-memory.md", "---\ntrigger: always_on\n---\n"),
}
# Files that some agent reads only while the project has no file of this name.
HIDDEN_BY = {AGENTS: (CLAUDE, "AGENT.md"), CLAUDE: (".claude/AGENTS.md",)}
CUSTOM_MODES = (".roomodes", ".kilocodemodes")
SYSTEM_PROMPTS = ".roo/system-prompt-"
CLAUDE_SETTINGS = (".claude/settings.json", ".claude/settings.local.json")
GIT_ATTRIBUTES = ".gitattributes"

_INSTRUCTIONS = regex(
    r"(?:(?i:AGENTS?|CLAUDE|GEMINI)|AGENTS\.override|CLAUDE\.local|CONVENTIONS|codex|QWEN|WARP)\.md"
    r"|\.(?:augment-guidelines|goosehints|(?:cline|cursor|windsurf|roo)rules\.md)"
    r"|\.(?:kiro/steering|agents?/rules|agents?/workflows)/.+\.md"
    r"|\.(?:cline|cursor|windsurf|roo|kilocode)?rules(?:-[\w-]+)?(?:/.+)?"
    r"|\.(?:roo|kilo|kilocode|cursor|windsurf|devin|cline|claude|continue|trae|amazonq|augment)"
    r"/rules[^/]*/.+"
    r"|\.(?:claude|cursor|roo|kilo|kilocode|windsurf)/(?:commands|agents|workflows)/.+\.md"
    r"|\.(?:claude/(?:CLAUDE|AGENTS)|gemini/GEMINI|junie/guidelines|github/copilot-instructions)\.md"
    r"|\.github/(?:instructions|chatmodes|prompts|agents)/.+\.md"
)
# Whole system prompts, other programs' settings and switched-off rules: no prose is cut from these.
_BY_HAND = regex(
    r"\.roo/system-prompt.*|\.(?:roo|kilocode)modes|\.(?:cline|roo|kilo|cursor|wind).*\.(?i:disabled)"
    r"|\.aider\.conf\.yml|\.(?:gemini|vscode)/settings\.json|\.(?:git|roo|cline|cursor)ignore"
    r"|opencode\.jsonc?"
)
_RULE_ENDINGS = ("", "md", "mdc", "markdown", "txt", "yml", "yaml")


def role_of(path: str) -> Role | None:
    """Whether a file instructs or configures an agent."""
    if path in (*CLAUDE_SETTINGS, GIT_ATTRIBUTES) or _BY_HAND.fullmatch(path):
        return Role.SETTINGS
    if not _INSTRUCTIONS.fullmatch(path):
        return None
    ending = path.rpartition("/")[2][1:].partition(".")[2].rpartition(".")[2].lower()
    if ending in _RULE_ENDINGS:
        return Role.INSTRUCTIONS
    return Role.SETTINGS if ending in ("json", "xml", "toml") else None


def takes_prose(path: str) -> bool:
    """Whether a sentence can be added to an instruction file without breaking its syntax."""
    return is_markdown(path) or not path.lower().endswith((".yml", ".yaml"))
