"""alias-tui completion"""

from argparse import Namespace

import shtab

from alias_tui.cli.arguments import build_parser
from alias_tui.cli.output import print_json


def run(arguments: Namespace) -> int:
    script = shtab.complete(build_parser()[0], arguments.shell)
    if arguments.json:
        print_json({"script": script})
    else:
        print(script)
    return 0
