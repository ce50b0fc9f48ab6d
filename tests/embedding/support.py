"""Helpers that load a model, or run Python in a process of its own."""

import os
import subprocess
import sys

from alias_tui.embedding.loader import load_encoder
from alias_tui.embedding.model import Model
from tests.files import CHECKOUT, DEBUG_LOGGING

GIVE_UP_SECONDS = 120  # This guards against hanging, and is no test of speed.


def quiet(status):
    """Take a line of status, and drop it."""


def encoder_of(name=None):
    return load_encoder(Model.choose(name and str(name)), quiet)


def embed(name=None):
    """Load a model anew, and give its vectors for one text."""
    return encoder_of(name).encode([DEBUG_LOGGING]).vectors


def python(*arguments, **environment):
    """Run Python in the checkout, and give what it printed."""
    # What an earlier load has set in this process must not do the new process's work for it.
    inherited = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    result = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=CHECKOUT,
        env=inherited | environment,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout
