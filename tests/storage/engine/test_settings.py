"""The engine's settings, who is eligible, and editing ways.yaml."""

import os
from pathlib import Path

import pytest

from alias_tui.errors import FileError, UserError
from alias_tui.model.edits import SetFireProbability
from alias_tui.model.settings import Settings
from tests.files import write, write_settings, write_way
from tests.storage.support import load, save

WAYS = ("a", "a/b", "a/b/c", "a/d", "e/b")


@pytest.mark.parametrize(
    ("text", "off", "warned_lines"),
    [
        ("enabled: false", WAYS, []),
        ('\nenabled: "off"', WAYS, [2]),
        ("enabled: 1", WAYS, [1]),
        ("disabled_domains: [a]", WAYS[:4], []),
        ("disabled_domains: db, e,git", ["e/b"], []),
        ("disabled_domains: 3", [], [1]),
        ("default_scope: subagent", WAYS, []),
        ("ways: {a/b: false}", ["a/b"], []),
        ("ways:\n  a/b:\tfalse\t# too eager", ["a/b"], []),
        ("ways: {a/b: {enabled: false}, a/d: {enabled: true}}", ["a/b"], []),
        ("ways:\n  a: false\n  a/b: maybe\n  a/d: true\n  e/b:\n", ["a", "a/b", "e/b"], [3, 5]),
        ("ways:\n  a: {enabled: 'true'}\n  12: false", ["a"], [2]),
        ("ways: [a]", [], [1]),
        ("ways: {'a/*': false}", ["a/b", "a/d"], []),
        ("ways: {'a/**': false}", ["a/b", "a/b/c", "a/d"], []),
        ("ways: {'**/b': false}", ["a/b", "e/b"], []),
        ("ways: {'a/**': false, a/b: true}", ["a/b/c", "a/d"], []),
        ("ways: {'**': false, 'a/b/*': true}", ["a", "a/b", "a/d", "e/b"], []),
        ("ways: {'a/**': false, 'a/*': true}", ["a/b/c"], []),
        ("ways: {'a/*': true, '*/b': false}", ["a/b", "e/b"], []),
    ],
)
def test_switches(tmp_path, text, off, warned_lines):
    for way in WAYS:
        write_way(tmp_path, way, "a", "b")
    write_settings(tmp_path, text)
    workspace = load(tmp_path)
    assert sorted(workspace.ineligible) == list(off)
    assert [problem.line for problem in workspace.problems] == warned_lines


@pytest.mark.parametrize(
    ("extra", "reason"),
    [
        ("scope: subagent, agent", None),
        ("scope:", None),
        ("scope: subagent", "without agent"),
        ("scope: [agent, subagent]", "a YAML list"),
        ("scope:\n  - agent", "following lines"),
        ("scope: >\n  agent", "following lines"),
        ('scope: "agent"', "quotes"),
        ("when:\n  file_exists: Makefile", None),
        ("when:\n  file_exists: Cargo.toml", "needs the file Cargo.toml"),
        ("when:\n  project: {root}", None),
        ("when:\n  project: ~/elsewhere", "needs the project"),
    ],
)
def test_scope_and_when(tmp_path, extra, reason):
    write(tmp_path / "Makefile", "")
    write_way(tmp_path, "w", "a", "b", extra.format(root=tmp_path) + "\n")
    ineligible = load(tmp_path).ineligible
    assert reason in ineligible["w"] if reason else ineligible == {}


def test_the_users_settings_count_only_when_installed_and_the_projects_win(tmp_path, home):
    write_way(tmp_path, "w", "a", "b")
    user = Path(os.environ["XDG_CONFIG_HOME"], "agent-ways/config.yaml")
    write(user, "admission: chunk_top\nbody_rank: on\nways: {w: false}\n")
    write_settings(tmp_path, "body_rank: off\nunknown: 1\n")
    assert load(tmp_path).settings == Settings(body_rank="off")
    installed = load(tmp_path, installed=True)
    assert installed.settings == Settings(admission="chunk_top", body_rank="off")
    (problem,) = installed.problems
    assert problem.line == 3 and "only in a project" in problem.message


def test_a_relative_xdg_folder_is_ignored(tmp_path, home, monkeypatch):
    write(tmp_path / "config/agent-ways/config.yaml", "body_rank: off\n")
    write(home / ".config/agent-ways/config.yaml", "body_rank: on\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", "config")
    assert load(tmp_path, installed=True).settings.body_rank == "on"


@pytest.mark.parametrize(
    "bad",
    ["admission: top", "near_miss_margin: '0.1'", "admission: [share]", "parent_boost_floor: true"],
)
def test_one_bad_value_resets_the_files_matching_keys(tmp_path, bad):
    write_settings(tmp_path, f"body_rank: on\n{bad}\nlanguage: es\n")
    workspace = load(tmp_path)
    assert workspace.settings == Settings(language="es")
    assert [problem.line for problem in workspace.problems] == [2]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a: 1\nb: [\n", 2),
        ("a: 1\na: 2\n", 2),
        ("ways:\n  a: true\n  a: false\n", 3),
        ("- a\n", 1),
        ("enabled: !!bool maybe\n", 1),
        (b"\n\xff", 2),
    ],
)
def test_settings_that_cannot_be_read_are_named(tmp_path, text, line):
    write_settings(tmp_path, text)
    workspace = load(tmp_path)
    assert workspace.settings == Settings() and workspace.problems[0].line == line


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, "KEY: 0.62\n"),
        ("\ufeff# Ours.\r\nlanguage: es", "\ufeff# Ours.\r\nlanguage: es\r\nKEY: 0.62\r\n"),
        ("KEY:   0.5 # why\nways: {a: false}\n", "KEY:   0.62 # why\nways: {a: false}\n"),
        ("KEY: high\n", "KEY: 0.62\n"),
    ],
)
def test_setting_the_fire_probability_changes_no_other_byte(tmp_path, before, after):
    write_way(tmp_path, "w", "a", "b")
    if before:
        write_settings(tmp_path, before.replace("KEY", "semantic_fire_probability"))
    save(tmp_path, SetFireProbability(0.62))
    workspace = load(tmp_path)
    saved = workspace.layout.settings.read_bytes().decode()
    assert saved == after.replace("KEY", "semantic_fire_probability")
    assert workspace.settings.semantic_fire_probability == 0.62


def test_a_probability_that_the_engine_would_not_use_is_refused(tmp_path):
    path = write_settings(tmp_path, "admission: top\n")
    with pytest.raises(FileError, match="admission must be"):
        save(tmp_path, SetFireProbability(0.62))
    with pytest.raises(UserError, match="from 0 to 1"):
        save(tmp_path, SetFireProbability(1.5))
    assert path.read_text() == "admission: top\n"
