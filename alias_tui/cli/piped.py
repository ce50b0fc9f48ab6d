"""Input that is no part of the workspace: stdin, and lists of prompts."""

import sys
from pathlib import Path

from alias_tui.cli.loading import note_problems
from alias_tui.storage import limits
from alias_tui.storage.prompt_lists import ListedPrompt, parse_prompt_list, read_prompt_list
from alias_tui.storage.reading import BOM, decoded

STDIN = Path("stdin")


def read_stdin() -> str:
    return decoded(sys.stdin.buffer.read(limits.DATA_FILE_BYTES + 1), STDIN).removeprefix(BOM)


def listed_prompts(path: Path) -> list[ListedPrompt]:
    """Of a file, or for "-" of stdin. Each line that cannot be used is named."""
    is_piped = path == Path("-")
    prompts, problems = (
        parse_prompt_list(read_stdin(), STDIN) if is_piped else read_prompt_list(path)
    )
    note_problems(problems)
    return prompts
