"""Draw what `make demo` prints as docs/demo.svg. Run it from the repository's root."""

import io
import os
import pty
import re
import subprocess
from contextlib import suppress
from pathlib import Path

from rich.console import Console
from rich.text import Text

COLUMNS = 88


def output_on_a_terminal(command: list[str]) -> str:
    """The command's output with its colours, which it leaves out for a pipe."""
    reader, writer = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    subprocess.run(command, stdout=writer, env=environment | {"COLUMNS": str(COLUMNS)}, check=True)
    os.close(writer)
    output = b""
    with suppress(OSError):  # How Linux says that a terminal has closed.
        while chunk := os.read(reader, 65_536):
            output += chunk
    return output.decode().replace("\r\n", "\n")


def main() -> None:
    console = Console(record=True, width=COLUMNS, file=io.StringIO())
    console.print(Text.from_ansi("$ make demo\n" + output_on_a_terminal(["make", "-s", "demo"])))
    picture = console.export_svg(title="rebank migrate --compact", unique_id="demo")
    # The picture must load no font from elsewhere.
    Path("docs/demo.svg").write_text(re.sub(r"(?s)@font-face \{.*?\}", "", picture), "utf-8")


if __name__ == "__main__":
    main()
