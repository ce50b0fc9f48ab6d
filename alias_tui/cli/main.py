"""The entry point: picks the command, and turns every failure into a message and an exit code."""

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
    arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
    try:
        # Imported only now, so that a command pays for nothing that it does not use.
        command = importlib.import_module(f"alias_tui.cli.{arguments.module}")
        code: int = command.run(arguments)
        sys.stdout.flush()
        return code
    except BrokenPipeError:
        # The reader has gone. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (UserError, OSError) as error:
        print(f"alias-tui: {printable(str(error))}", file=sys.stderr)
    except KeyboardInterrupt:
        print("alias-tui: interrupted", file=sys.stderr)
    except Exception:  # A bug of ours. Python's own exit code, 1, would read as a failed gate.
        traceback.print_exc()
    return KEPT_FROM_ITS_JOB
