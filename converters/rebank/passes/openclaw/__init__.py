"""The passes that keep an OpenClaw workspace small. docs/openclaw.md has the rules."""
