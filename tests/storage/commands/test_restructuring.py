"""`move` and `split` leave nothing behind that names a way, and change no byte needlessly."""

import pytest

from tests.files import (
    DEBUG_LOGGING,
    INTENTS,
    changed_files,
    commit_all,
    contents,
    rows_of,
    way_file,
    write,
    write_golden,
    write_rows,
    write_settings,
    write_way,
)
from tests.storage.support import SHARED_REVIEWS, load

ROTATION = "rotate the files and keep a week of archives"


def test_a_move_carries_links_symlinks_switches_and_reviews_and_reads_same(root, cli):
    write_way(root, "ops/logging/audit", "Audit trails", "who when")
    body = "## See Also\n\n- logging(ops) — levels\n- logging/audit(ops)\n"
    other = write_way(root, "git/commits", "Git commit messages", "commit amend", body=body)
    (root / "logging.md").symlink_to("ways/ops/logging/logging.md")
    settings = write_settings(root, "ways:\n  ops/logging/audit: false\n")
    write_rows(root / SHARED_REVIEWS, [{"text": "show the debug log", "wanted": ["ops/logging"]}])
    assert cli(root, "gate", "--record").code == 0
    commit_all(root)

    result = cli(root, "move", "ops/logging", "code/logs", "--write", "--json").json
    assert (result["verdict"], result["totals"]["wanted_firing"]) == ("same", 1)
    assert other.read_text().endswith("- logs(code) — levels\n- logs/audit(code)\n")
    assert (root / "logging.md").resolve() == root / "ways/code/logs/logging.md"
    assert settings.read_text() == "ways:\n  code/logs/audit: false\n"
    assert not [name for name, data in contents(root).items() if b"ops/logging" in data]
    for flags in ([], ["--against", "HEAD"]):
        assert cli(root, "gate", "--json", *flags).json["failures"] == []


@pytest.mark.parametrize("new", ["db/schema/commits", "vcs", "a/b/c"])
def test_a_move_with_no_flips_is_never_worse_though_it_changes_who_is_kin(root, cli, new):
    write_way(root, "git", "Git commits", "commit amend")
    assert cli(root, "gate", "--record").code == 0
    result = cli(root, "move", "git/commits", new, "--write", "--json").json
    assert (result["verdict"], result["net"]) == ("same", 0)
    assert cli(root, "gate").code == 0


def test_probes_that_a_move_by_hand_left_fail_the_gate_until_they_follow(root, cli):
    assert cli(root, "gate", "--record").code == 0
    commit_all(root)
    (root / "ways/ops/logging").rename(root / "ways/db/logging")
    for flags in ([], ["--against", "HEAD"]):
        failures = cli(root, "gate", "--json", *flags).json["failures"]
        assert "alias-tui move ops/logging db/logging --write" in str(failures)
    assert cli(root, "move", "ops/logging", "db/logging", "--write").code == 0
    assert cli(root, "gate").code == cli(root, "gate", "--against", "HEAD").code == 0


def test_a_split_keeps_the_conditions_and_carries_its_intents_and_reviews(root, cli):
    conditions = "scope: agent, subagent\nwhen:\n  file_exists: probes\n"
    source = write_way(root, "ops/logging", "Log levels", "log debug rotate", conditions)
    golden = write_golden(root, "ops/logging", direct=["log it", ROTATION])
    write(root / INTENTS, (root / INTENTS).read_text().replace("\n", "\r\n"))
    texts = (DEBUG_LOGGING, "archive and rotate old files")
    write_rows(root / SHARED_REVIEWS, [{"text": text, "wanted": ["ops/logging"]} for text in texts])
    before, source_text = contents(root), source.read_text()

    flags = ("--description", "Archiving old files", "--word", "rotate", "--intent", ROTATION)
    result = cli(root, "split", "logging", "ops/rotation", *flags, "--write")
    assert result.code == 0 and 'will have no "situational" row' in result.err
    assert conditions in way_file(root, "ops/rotation").read_text()
    assert source.read_text() == source_text.replace(" rotate", "")
    assert len(rows_of(golden)) == 1 and len(changed_files(root, before)) == 5
    workspace = load(root)
    assert [p.turn.text for p in workspace.probes if p.way == "ops/rotation"] == [ROTATION]
    assert [(review.wanted, review.acceptable) for review in workspace.reviews] == [
        (("ops/logging",), ("ops/rotation",)),
        (("ops/rotation",), ("ops/logging",)),
    ]
