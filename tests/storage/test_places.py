"""The private folder."""

import pytest

from alias_tui.storage import places
from tests.files import write
from tests.storage.support import mode_of


def test_private_folders_are_closed_to_others_and_to_git():
    folder = places.private_dir() / "a/b"
    places.make_private_dir(folder)
    assert {mode_of(made) for made in (folder, folder.parent, places.private_dir())} == {0o700}
    assert (folder / ".gitignore").read_text() == "*\n"


OUR_FILES = (
    "0123456789abcdef/.reviews.jsonl.saving",
    "0123456789abcdef/replayed.json",
    "0123456789abcdef/reviews.jsonl",
    "vectors/vectors-v1-ab.sqlite",
    "vectors/vectors-v1-ab.sqlite-wal",
)


def test_forgetting_deletes_all_private_data_and_nothing_else():
    assert places.private_data() == places.forget_private_data() == []
    places.make_private_dir(places.private_dir() / "vectors")
    files = [write(places.private_dir() / name, "x") for name in OUR_FILES]
    draft = write(places.state_dir() / "drafts/draft.json", "{}")
    assert places.private_data() == places.forget_private_data() == files
    assert not places.private_dir().exists() and draft.exists()


@pytest.mark.parametrize("is_linked", [False, True])
def test_forgetting_spares_the_users_own_files_in_the_private_folder(tmp_path, is_linked):
    folder = tmp_path / "vault" if is_linked else places.private_dir()
    own = [write(folder / name, "x") for name in ("notes/reviews.jsonl", "tax.md", "vectors/a.svg")]
    if is_linked:
        places.make_private_dir(places.state_dir())
        places.private_dir().symlink_to(folder)
    ours = [write(places.private_dir() / name, "x") for name in OUR_FILES]
    assert places.forget_private_data() == ours
    assert sorted(path for path in folder.rglob("*") if path.is_file()) == own
