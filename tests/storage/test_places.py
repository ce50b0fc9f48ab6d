"""The private folder."""

from alias_tui.storage import places
from tests.files import write
from tests.storage.support import mode_of


def test_private_folders_are_closed_to_others_and_to_git():
    folder = places.private_dir() / "a/b"
    places.make_private_dir(folder)
    assert {mode_of(made) for made in (folder, folder.parent, places.private_dir())} == {0o700}
    assert (places.private_dir() / ".gitignore").read_text() == "*\n"


def test_forgetting_deletes_all_private_data_and_nothing_else():
    assert places.private_data() == places.forget_private_data() == []
    places.make_private_dir(places.private_dir())
    files = [write(places.private_dir() / name, "x") for name in ("a/.r.saving", "vectors")]
    draft = write(places.state_dir() / "drafts/draft.json", "{}")
    assert places.private_data() == places.forget_private_data() == files
    assert not places.private_dir().exists() and draft.exists()
