"""`alias-tui completion` prints a shell's script for completing commands and flags."""

from argparse import Namespace

import shtab

from alias_tui.cli.arguments import build_parser
from alias_tui.cli.output import print_json


def run(arguments: Namespace) -> int:
    parser, _ = build_parser()
    script = shtab.complete(parser, arguments.shell)
    if arguments.json:
        print_json(arguments, {"script": script})
    else:
        print(script)
    return 0
