"""The gate judges the workspace that an author means, wherever in a repository it is kept."""

import shutil

import pytest

from tests.files import EVIDENCE, changed_files, commit_all, contents, git, write_way


def ruin(root):
    write_way(root, "ops/logging", "Growing roses", "soil compost")


def failed_checks(result):
    assert result.code == bool(result.json["failures"]), result.err
    return [failure["check"] for failure in result.json["failures"]]


@pytest.mark.parametrize("flags", [[], ["--against", "HEAD"]], ids=["baseline", "revision"])
def test_from_the_top_of_a_repository_the_workspace_below_is_judged(root, cli, flags):
    top = root.parent
    assert cli(root, "gate", "--record").code == 0
    commit_all(top)
    assert failed_checks(cli(top, "gate", "--json", *flags)) == []
    ruin(root)
    assert "way_recall" in failed_checks(cli(top, "gate", "--json", *flags))

    shutil.copytree(root, top / "second")
    refused = cli(top, "gate", *flags)
    assert refused.code == 2 and "root, second" in refused.err


def test_from_inside_the_ways_the_workspaces_own_files_are_used(root, cli):
    before, inside = contents(root), root / "ways/ops/logging"
    assert cli(inside, "gate", "--json").json["totals"]["intents"] == 3
    cli(inside, "label", "logging", 1, "a prompt", "--json")
    assert changed_files(root, before) == [EVIDENCE]


@pytest.mark.parametrize("folder", ["ways", "ways/ops"])
def test_ways_in_a_submodule_are_compared_or_the_gate_refuses(root, cli, tmp_path, folder):
    origin = (root / folder).rename(tmp_path / "origin")
    commit_all(origin)
    git(root, "init", "-q")
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", str(origin), folder)
    commit_all(root)
    assert failed_checks(cli(root, "gate", "--against", "HEAD", "--json")) == []
    ruin(root)
    commit_all(root / folder)
    for start in (root, root / folder):
        assert "way_recall" in failed_checks(cli(start, "gate", "--against", "HEAD", "--json"))

    git(tmp_path, "clone", "-q", str(root), "clone")
    refused = cli(tmp_path / "clone", "gate", "--against", "HEAD")
    assert refused.code == 2 and "git submodule update" in refused.err
    assert "an empty git submodule" in cli(tmp_path / "clone", "summary").err
