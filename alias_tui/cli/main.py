"""The entry point: picks the command, and turns every failure into a message and an exit code."""

import contextlib
import importlib
import io
import os
import sys
import traceback
from collections.abc import Sequence

from alias_tui.cli.arguments import parse_arguments
from alias_tui.errors import UserError
from alias_tui.text import printable

KEPT_FROM_ITS_JOB = 2


def main(argv: Sequence[str] | None = None) -> int:
    # Our matrices are small. OpenBLAS's threads would only spin, and take the encoder's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
        finally:
            sys.stdout.flush()  # Of --help, which ends in SystemExit.
        # Imported only now, so that a command pays for nothing that it does not use.
        command = importlib.import_module(f"alias_tui.cli.{arguments.module}")
        code: int = command.run(arguments)
        sys.stdout.flush()
        return code
    except BrokenPipeError:
        # The reader has gone. Python would complain again when it flushes at exit.
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    except (UserError, OSError) as error:
        _complain(printable(str(error)))
    except KeyboardInterrupt:
        _complain("interrupted")
    except Exception:  # A bug of ours. Python's own exit code, 1, would read as a failed gate.
        traceback.print_exc()
    return KEPT_FROM_ITS_JOB


def _complain(message: str) -> None:
    with contextlib.suppress(BrokenPipeError):
        print(f"alias-tui: {message}", file=sys.stderr)
