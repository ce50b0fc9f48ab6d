"""alias-tui demo"""

import shutil
import tempfile
from argparse import Namespace
from pathlib import Path

from alias_tui.cli.output import note, print_json, say
from alias_tui.errors import FileError
from alias_tui.storage.places import sample_root


def run(arguments: Namespace) -> int:
    if arguments.to or arguments.json:
        root = copy_sample(arguments.to or Path(tempfile.mkdtemp(prefix="alias-tui-demo-")))
        if arguments.json:
            print_json({"root": str(root)})
        else:
            say(f"The sample workspace is in {root}.")
        return 0
    from alias_tui.cli import open_app  # Copying alone needs neither NumPy nor Textual.

    with tempfile.TemporaryDirectory(prefix="alias-tui-demo-") as scratch:
        arguments.folder = copy_sample(Path(scratch))
        code = open_app.run(arguments)
    note("The scratch copy is gone. `alias-tui demo --to DIR` makes one to keep.")
    return code


def copy_sample(root: Path) -> Path:
    if root.exists() and any(root.iterdir()):
        raise FileError(root, "is not empty; name a new folder")
    for name in ("ways", "probes", "panel"):
        # File by file, without modes: an installed package may be read-only.
        for source in filter(Path.is_file, (sample_root() / name).rglob("*")):
            target = root / source.relative_to(sample_root())
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
    return root
