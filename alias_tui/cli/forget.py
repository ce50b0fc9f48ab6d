"""`alias-tui forget` deletes all private data, that of every workspace."""

from argparse import Namespace

from alias_tui.cli.output import note, print_json, say
from alias_tui.project.reviewing import forget_private_data, private_data
from alias_tui.text import counted


def run(arguments: Namespace) -> int:
    files = forget_private_data() if arguments.write else private_data()
    if arguments.json:
        is_written = bool(arguments.write and files)
        print_json(arguments, {"files": list(map(str, files)), "written": is_written})
    else:
        for path in files:
            say(str(path))
    if not files:
        note("There is no private data.")
    elif arguments.write:
        note(
            f"Deleted {counted(len(files), 'file')}. Shared reviews and transcripts are untouched."
        )
    else:
        note(
            "This is a preview. Add --write to delete these files, which hold the private reviews "
            "of every workspace. That cannot be undone."
        )
    return 0
