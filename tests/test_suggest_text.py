"""The text of suggestions: what may be added or dropped, and what taking a step leaves."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.authoring.suggest import grammar
from alias_tui.authoring.suggest.parts import description_parts, vocabulary_parts
from alias_tui.authoring.suggest.prose import sentences_of
from alias_tui.authoring.suggest.steps import Step, is_refused, refusal, stepped, taken
from alias_tui.authoring.suggest.terms import Lexicon, stem, stems
from alias_tui.storage.alias import Alias
from alias_tui.storage.decisions import Refused
from tests.support import NASTY, load

ALIAS = Alias("Post-ADR implementation — planning, safe work, and briefing", "build plan kick off")


def phrases(text: str) -> set[str]:
    return {phrase.text for phrase in grammar.phrases_of(text)}


def dropped(description: str, text: str) -> str:
    return stepped(Alias(description, ""), [Step("remove", text, "description")]).description


@pytest.mark.parametrize(
    "forms",
    [
        "migrate migrated migrating migration Migrations",
        "commit commits committed committing",
        "dependency dependencies",
        "cache caches caching",
        "patch patches",
    ],
)
def test_the_forms_of_a_word_share_a_stem(forms: str) -> None:
    assert len(set(map(stem, forms.split()))) == 1


def test_different_words_keep_different_stems() -> None:
    words = ["commit", "comment", "css", "cs", "test", "text", "api", "app"]
    assert len(set(map(stem, words))) == len(words)


def test_stems_leave_out_stop_words_and_take_compounds_apart() -> None:
    assert stems("What's in the repo’s third-party .env? I don't know") == ["repo", "party", "env"]
    assert stems("миграция, परीक्षण") == ["миграция", "परीक्षण"]


def test_a_words_share_is_of_the_other_ways() -> None:
    lexicon = Lexicon(["flyway deploy", *["deploying"] * 10, *["other"] * 39])
    assert (lexicon.share(stem("flyway")), lexicon.share(stem("deploy"))) == (0, 10 / 50)


def test_a_bodys_sentences_are_its_prose() -> None:
    body = (
        "# Rebase\n- Use `rebase` on [branches](https://example.org). **Then** push.\n"
        "| a cell | another |\n```\nfenced\n```\n<!-- comment -->\n## See also\nneighbour"
    )
    wanted = ["Rebase", "Use rebase on branches .", "Then push.", "a cell", "another"]
    assert sentences_of(body) == wanted


@pytest.mark.parametrize(
    ("text", "whole", "fragments"),
    [
        ("Write a runbook for the restart", "write a runbook", ["a runbook", "runbook for"]),
        ("the worker swallows every failure", "worker", ["worker swallows", "swallows"]),
        ("add proper error handling", "error handling", ["proper error", "add proper error"]),
        ("profile the worker", "profile the worker", ["the worker"]),
        ("keep the tests green", "tests", ["keep the tests"]),
        ("write a makefile with build, lint and test", "makefile", ["write a makefile with build"]),
        ("open src/app.py and user_id in the editor", "editor", ["src/app.py", "user_id"]),
    ],
)
def test_a_phrase_is_whole(text: str, whole: str, fragments: list[str]) -> None:
    assert whole in phrases(text) and phrases(text).isdisjoint(fragments)


def test_a_file_in_the_current_folder_is_not_taken_for_the_taggers_model(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    (tmp_path / "morphmodel_en.pgz").write_text("not a model")
    monkeypatch.chdir(tmp_path)
    grammar._tagger.cache_clear()
    assert "rollback plan" in phrases("we have no rollback plan for it")


@given(st.text(max_size=60) | st.sampled_from([NASTY, "x" * 5000, ", , and ,", "a, (b), —"]))
def test_any_text_gives_only_its_own_words(text: str) -> None:
    assert all(word in text.lower() for found in phrases(text) for word in found.split())
    for part in description_parts(text):
        assert len(dropped(text, part)) < len(text)


def test_a_vocabularys_phrases_are_not_split() -> None:
    vocabulary = "spike proof of concept blast radius get started fan out risk proof"
    found = vocabulary_parts(vocabulary, ["Judge the blast radius, risk and spike."])
    assert found == ["spike", "proof of concept", "blast radius", "get started", "fan out", "risk"]
    assert vocabulary_parts("rate limit, quota, retry", []) == ["rate limit", "quota", "retry"]


@pytest.mark.parametrize(
    ("description", "part", "left"),
    [
        ("Post-ADR implementation — planning work", "Post-ADR", "implementation — planning work"),
        (
            "git commits, branch naming, atomic changes",
            "branch naming",
            "git commits, atomic changes",
        ),
        ("unit tests, test fixtures, mock objects.", "mock objects", "unit tests, test fixtures."),
        ("error codes, retry rules, and log levels", "retry rules", "error codes and log levels"),
        ("git tags, log files, and diffs — for all", "and diffs", "git tags, log files — for all"),
        ("cite the standards (NIST, ISO), by name", "(NIST, ISO)", "cite the standards, by name"),
        ("writing for readers beyond code comments", "beyond code comments", "writing for readers"),
    ],
)
def test_a_description_reads_without_a_part(description: str, part: str, left: str) -> None:
    assert part in description_parts(description) and dropped(description, part) == left


@pytest.mark.parametrize(
    "description",
    [
        "creating, and referencing records of choices",
        "when a design rests on latency, build a prototype",
        "troubleshooting failures in production",
        "unit tests, fixtures",
    ],
)
def test_a_description_keeps_what_its_sentence_needs(description: str) -> None:
    assert description_parts(description) == []


def test_no_real_description_is_left_with_stray_punctuation(real: Path) -> None:
    descriptions = [way.alias.description for way in load(real).ways.values()]
    left = [dropped(text, part) for text in descriptions for part in description_parts(text)]
    assert len(left) > 100
    assert [text for text in left if re.search(r"^[—,]|[—,;]$|, [—,]|— [—,]|\band$", text)] == []


def test_steps_can_be_taken_in_any_order_and_twice() -> None:
    steps = [
        Step("add", "build cache"),
        Step("remove", "kick off"),
        Step("remove", "Post-ADR", "description"),
        Step("remove", "and briefing", "description"),
    ]
    wanted = Alias("implementation — planning, safe work", "build plan build cache")
    assert stepped(ALIAS, steps) == stepped(ALIAS, [*reversed(steps), *steps]) == wanted


def test_a_removal_spares_a_phrase_that_was_just_added() -> None:
    steps = [Step("add", "build cache"), Step("remove", "build")]
    assert stepped(ALIAS, steps).vocabulary == "plan kick off build cache"


def test_a_step_respects_the_authors_own_edit() -> None:
    edit = AliasEdit.of(ALIAS, Alias("planning the work", "build plan"))
    assert taken(edit, Step("remove", "Post-ADR", "description")) == edit
    assert taken(edit, Step("add", " ")) == edit
    restored = taken(edit, Step("add", "kick off"))
    assert restored.alias.vocabulary == ALIAS.vocabulary and len(restored.words) == len(edit.words)


def test_a_refusal_holds_for_any_phrase_that_would_bring_it_back() -> None:
    assert refusal("w", Step("remove", "Post-ADR", "description")) == Refused(
        "w", "remove", "Post-ADR"
    )
    refusals = [Refused("w", "add", "rollback"), Refused("w", "add", "blast radius")]
    texts = ["rollback", "rollback plan", "blast radius", "radius", "roll"]
    assert [text for text in texts if not is_refused(Step("add", text), refusals)] == texts[3:]
    assert not is_refused(Step("remove", "rollback"), refusals)
