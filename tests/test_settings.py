"""The engine's settings, who is eligible, and the installed engine's roots."""

import os
from pathlib import Path

import pytest

from alias_tui.storage.settings import Settings
from tests.support import (
    INTENTS,
    changed_files,
    contents,
    fake_scores,
    load,
    way_file,
    write,
    write_golden,
    write_probes,
    write_settings,
    write_way,
)

WAYS = ("a", "a/b", "a/b/c", "a/d", "e/b")


def user_folder():
    return Path(os.environ["XDG_CONFIG_HOME"], "agent-ways")


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.mark.parametrize(
    ("text", "off"),
    [
        ("enabled: false", WAYS),
        ("disabled_domains: [a]", WAYS[:4]),
        ("default_scope: subagent", WAYS),
        ("ways: {a/b: false}", ["a/b"]),
        ("ways: {'a/*': false}", ["a/b", "a/d"]),
        ("ways: {'a/**': false}", ["a/b", "a/b/c", "a/d"]),
        ("ways: {'**/b': false}", ["a/b", "e/b"]),
        ("ways: {'a/**': false, a/b: true}", ["a/b/c", "a/d"]),
        ("ways: {'**': false, 'a/b/*': true}", ["a", "a/b", "a/d", "e/b"]),
        ("ways: {'a/**': false, 'a/*': true}", ["a/b/c"]),
        ("ways: {'a/*': true, '*/b': false}", ["a/b", "e/b"]),
    ],
)
def test_switches(tmp_path, text, off):
    for way in WAYS:
        write_way(tmp_path, way, "a", "b")
    write_settings(tmp_path, text)
    assert sorted(load(tmp_path).ineligible) == list(off)


@pytest.mark.parametrize(
    ("extra", "reason"),
    [
        ("scope: subagent, agent", None),
        ("scope: subagent", "its scope"),
        ("when:\n  file_exists: Makefile", None),
        ("when:\n  file_exists: Cargo.toml", "needs the file Cargo.toml"),
        ("when:\n  project: {root}", None),
        ("when:\n  project: ~/elsewhere", "needs the project"),
    ],
)
def test_scope_and_when(tmp_path, extra, reason):
    write(tmp_path / "Makefile", "")
    write_way(tmp_path, "w", "a", "b", extra.format(root=tmp_path) + "\n")
    found = load(tmp_path).ineligible
    assert reason in found["w"] if reason else found == {}


def test_an_ineligible_way_is_listed_and_edited_but_is_not_in_the_totals(tmp_path, cli):
    write_way(tmp_path, "on", "Baking bread", "flour")
    write_way(tmp_path, "off", "Baking bread", "oven", "scope: subagent\n")
    write_probes(tmp_path / INTENTS, [("bake bread", "on", 1), ("knit a scarf", "off", 1)])
    listed = cli(tmp_path, "list", "--json").json["ways"]
    assert [(way["id"], bool(way["ineligible"])) for way in listed] == [
        ("off", True),
        ("on", False),
    ]
    summary = cli(tmp_path, "summary", "--json").json
    assert summary["totals"] == {"intents": 1, "firing": 1, "first": 1, "bleed": 0}
    assert [way["id"] for way in summary["ineligible"]] == ["off"]
    edit = cli(tmp_path, "edit", "off", "--add", "yeast", "--write", "--json")
    assert edit.json["written"] and edit.json["verdict"] == "same" and "its scope" in edit.err
    assert "its scope" in cli(tmp_path, "show", "off", "--json").json["ineligible"]
    totals = cli(tmp_path, "summary", "--matcher", "single", "--json").json["totals"]
    assert (totals["intents"], totals["bleed"]) == (2, 1)


@pytest.mark.parametrize(
    ("way", "front", "said"),
    [
        ("w", 'description: ""\nvocabulary: b', "description is empty"),
        ("w", "description: a\nvocabulary:", "no value"),
        ("w", '"description": a\nvocabulary: b', "not written plainly"),
        ("w", "description: a\nvocabulary : b", "not written plainly"),
        ("w", "description: a\nvocabulary: b\nredisclose: 25", "redisclose"),
        ("mylogseq/w", "description: a\nvocabulary: b", '"logseq"'),
        ("2026-01-02T03.04", "description: a\nvocabulary: b", "sync"),
    ],
)
def test_what_the_engine_passes_over_is_warned_of_and_never_fires(tmp_path, way, front, said):
    write(way_file(tmp_path, way), f"---\n{front}\nrefire: 0.15\n---\n")
    (problem,) = load(tmp_path).problems
    assert said in problem.message and said in fake_scores(tmp_path).ineligible[way]
    assert fake_scores(tmp_path, matcher="single").competitors == [way]


def test_a_way_without_refire_is_warned_of_and_passes_the_gate(tmp_path, cli):
    write(way_file(tmp_path, "w"), "---\ndescription: a\nvocabulary: b\n---\n")
    result = cli(tmp_path, "gate")
    assert result.code == 0 and "w.md:1: no refire:" in result.err


def test_the_users_settings_count_only_when_installed_and_the_projects_win(tmp_path, home):
    write_way(tmp_path, "w", "a", "b")
    write(user_folder() / "config.yaml", "admission: chunk_top\nbody_rank: on\nways: {w: false}\n")
    write_settings(tmp_path, "body_rank: off\nunknown: 1\n")
    assert load(tmp_path).settings == Settings(body_rank="off")
    installed = load(tmp_path, installed=True)
    assert installed.settings == Settings(admission="chunk_top", body_rank="off")
    assert [(p.line, "only in a project" in p.message) for p in installed.problems] == [(3, True)]


def test_a_relative_xdg_folder_is_ignored(tmp_path, home, monkeypatch):
    write(tmp_path / "config/agent-ways/config.yaml", "body_rank: off\n")
    write(home / ".config/agent-ways/config.yaml", "body_rank: on\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", "config")
    assert load(tmp_path, installed=True).settings.body_rank == "on"


@pytest.mark.parametrize("bad", ["admission: top", "near_miss_margin: '0.1'", "admission: [share]"])
def test_one_bad_value_resets_the_files_matching_keys(tmp_path, bad):
    write_settings(tmp_path, f"body_rank: on\n{bad}\nlanguage: es\n")
    workspace = load(tmp_path)
    assert workspace.settings == Settings(language="es")
    assert [problem.line for problem in workspace.problems] == [2]


@pytest.mark.parametrize(
    ("text", "line"), [("a: 1\nb: [\n", 2), ("a: 1\na: 2\n", 2), ("- a\n", 1), (b"\n\xff", 2)]
)
def test_settings_that_cannot_be_read_are_named(tmp_path, text, line):
    write_settings(tmp_path, text)
    workspace = load(tmp_path)
    assert workspace.settings == Settings() and workspace.problems[0].line == line


def test_another_language_says_that_one_lane_is_shown(tmp_path):
    write_way(tmp_path, "w", "a", "b")
    write_settings(tmp_path, "language: es\n")
    assert "multilingual lane" in fake_scores(tmp_path).notes()[-1]


@pytest.fixture
def project(tmp_path, home):
    root, core = tmp_path / "project", home / ".claude/hooks"
    for folder, name, ways in (
        (root / ".claude", "project", "a"),
        (user_folder(), "user", "ab"),
        (core, "core", "abc"),
    ):
        for way in ways:
            write_way(folder, way, name, way)
    write_way(core, "bread", "Baking bread", "flour oven")
    write_golden(core, "bread", direct=["bake bread", "bake a loaf"], situational=["it is flat"])
    return root


def descriptions(root, **chosen):
    return {way.id: way.alias.description for way in load(root, **chosen).ways.values()}


def test_installed_layers_the_three_roots(project):
    assert descriptions(project) == {"a": "project"}
    layered = {"a": "project", "b": "user", "c": "core", "bread": "Baking bread"}
    assert descriptions(project, installed=True) == layered


def test_the_data_folder_stands_in_for_a_missing_core_root(tmp_path, home):
    write_way(Path(os.environ["XDG_DATA_HOME"], "agent-ways/hooks"), "w", "data", "b")
    assert descriptions(tmp_path, installed=True) == {"w": "data"}


@pytest.mark.parametrize(
    ("text", "hides"),
    [("---\na: b: c\n---\n", True), ("---\nfiles: x\n---\n", True), ("---\n", False), ("#", False)],
)
def test_only_closed_frontmatter_hides_a_lower_way(project, text, hides):
    write(way_file(project / ".claude", "c"), text)
    assert ("c" in descriptions(project, installed=True)) != hides


def test_a_projects_ways_are_judged_among_the_installed_ones(project, cli):
    new = ("new", "cakes", "--description", "Baking", "--vocabulary", "bake loaf", "--json")
    assert cli(project, *new).json["changes"] == []
    found = cli(project, *new, "--installed", "--write").json
    assert {change["source"] for change in found["changes"]} == {"bread"}
    assert Path(found["path"]) == way_file(project / ".claude", "cakes")
    pairs = cli(project, "overlap", "--installed", "--limit", 1, "--json").json["pairs"]
    assert pairs[0]["ways"] == ["bread", "cakes"]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["edit", "b", "--add", "x", "--write"], 2),
        (["edit", "linked", "--add", "x", "--write"], 2),
        (["move", "linked/below", "mine", "--write"], 2),
        (["move", "bread", "loaf", "--write"], 2),
        (["split", "bread", "oven", "--description", "Ovens", "--word", "oven", "--write"], 2),
        (["reassign", "bread", "a", "bake bread", "--write"], 2),
        (["reassign", "bread", "a", "bake a loaf", "--write"], 0),
        (["new", "c", "--description", "Mine", "--vocabulary", "x", "--write"], 2),
        (["label", "bread", 0, "bake bread"], 0),
        (["unlabel", "bread", "bake bread"], 0),
    ],
    ids=str,
)
def test_a_lower_root_is_never_changed(project, home, cli, arguments, code):
    write_way(home / ".claude/hooks", "c/below", "core", "below")
    (project / ".claude/ways/linked").symlink_to(home / ".claude/hooks/ways/c")
    write_probes(project / ".claude" / INTENTS, [("bake a loaf", "bread", 1)])
    before = {folder: contents(folder) for folder in (home, user_folder())}
    assert cli(project, *arguments, "--installed").code == code
    assert [changed_files(folder, was) for folder, was in before.items()] == [[], []]
