"""The entry point: picks the command, and turns every failure into a message and an exit code."""

import importlib
import io
import os
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path

from alias_tui.cli.arguments import parse_arguments
from alias_tui.errors import UserError
from alias_tui.text import printable

KEPT_FROM_ITS_JOB = 2


def main(argv: Sequence[str] | None = None) -> int:
    # Our matrices are small. OpenBLAS's threads would only spin, and take the encoder's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # Never opened, as after `>&-`.
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except BrokenPipeError:
        _fall_silent()
    except (UserError, OSError) as error:
        _complain(printable(str(error)))
    except KeyboardInterrupt:
        _complain("interrupted")
    except MemoryError:
        _complain("out of memory")
    except Exception:  # A bug of ours. Python's own exit code, 1, would read as a failed gate.
        traceback.print_exc()
    return KEPT_FROM_ITS_JOB


def _run(argv: Sequence[str]) -> int:
    try:
        arguments = parse_arguments(argv)
        # Imported only now, so that a command pays for nothing that it does not use.
        code: int = importlib.import_module(f"alias_tui.cli.{arguments.module}").run(arguments)
    except SystemExit as exit:
        # rich answers a closed pipe with the exit code of a failed gate.
        if isinstance(exit.__context__, BrokenPipeError):
            raise exit.__context__ from None
        raise
    finally:
        sys.stdout.flush()
    return code


def _fall_silent() -> None:
    """The reader has gone. Python would complain again when it flushes at exit."""
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _complain(message: str) -> None:
    try:
        print(f"alias-tui: {message}", file=sys.stderr)
    except BrokenPipeError:
        _fall_silent()
