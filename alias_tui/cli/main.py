"""The entry point runs one command, and turns every failure into a message and an exit code."""

import atexit
import gc
import io
import os
import pkgutil
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path

from alias_tui.cli.arguments import parse_arguments
from alias_tui.errors import UserError
from alias_tui.text import printable

KEPT_FROM_ITS_JOB = 2
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command that `argv` gives, or else the one that this process was started with."""
    if argv is None:
        _tune_process()
    _prepare_streams()
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except BrokenPipeError:
        _discard_output()
    except UserError as error:
        _report_failure(str(error))
    except OSError as error:
        _report_failure(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        _report_failure("The command was interrupted.")
    except MemoryError:
        _report_failure("The command ran out of memory.")
    except Exception:
        # This is a bug of ours, and Python's own exit code, 1, would read as a failed gate.
        traceback.print_exc()
    return KEPT_FROM_ITS_JOB


def _run(argv: Sequence[str]) -> int:
    try:
        arguments = parse_arguments(argv)
        # The module is imported only now, so that a command pays for no other command's code.
        exit_code: int = pkgutil.resolve_name(f"alias_tui.cli.{arguments.function}")(arguments)
    finally:
        sys.stdout.flush()
    return exit_code


def _tune_process() -> None:
    # Our matrices are small. OpenBLAS's threads would only spin, and take the encoder's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Nearly all that a command makes lives until it ends, so the garbage collector would spend a
    # fifth of a short command on finding nothing: first while it runs, and again as it exits.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # Python has no stream for a descriptor that the shell closed, as `>&-` does.
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _discard_output() -> None:
    """Stop writing to a pipe whose reader has gone, or Python would fail again at exit."""
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _report_failure(message: str) -> None:
    try:
        print(f"alias-tui: {printable(message)}", file=sys.stderr)
    except BrokenPipeError:
        _discard_output()
