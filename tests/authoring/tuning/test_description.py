"""A tuned description stays a sentence that reads."""

import re

import pytest

from alias_tui.authoring.tuning.description import FUNCTION_WORDS, Usage, cuts, without_word
from alias_tui.evaluation.pasting import words_of
from tests.projects import fake_project

USAGE = Usage(
    ["git pull started supply api branch pr editing"], ["a supply chain", "the supply chain"]
)


@pytest.mark.parametrize(
    ("description", "cut", "left"),
    [
        (
            "choosing a mode (tutorial / how-to) for a page",
            "(tutorial / how-to)",
            "choosing a mode for a page",
        ),
        (
            "Writing skills; defers mechanics to the docs.",
            "defers mechanics to the docs",
            "Writing skills.",
        ),
        ("pull requests, issues, code review", "issues", "pull requests, code review"),
        ("commits, releases, and migrations", "migrations", "commits and releases"),
        ("commits, releases, and migrations", "releases", "commits and migrations"),
        ("how ways, skills, and hooks relate, modes", "skills", "how ways and hooks relate, modes"),
        ("Pull requests, issues, code review", "Pull requests", "Issues, code review"),
        (
            "audits, removing secrets from git history",
            "from git history",
            "audits, removing secrets",
        ),
        ("Branch awareness and naming advice", "Branch awareness", "Naming advice"),
        ("writing long prose beyond code comments", "beyond code comments", "writing long prose"),
    ],
)
def test_an_aside_a_clause_or_a_list_item_can_go(description, cut, left):
    assert cuts(description)[cut] == left


@pytest.mark.parametrize(
    ("description", "kept"),
    [
        ("pull requests, code review", "pull requests"),
        ("palette choices for light, dark and print themes", "for light"),
        ("palette choices for light, dark and print themes", "dark and print themes"),
        ("an assistant helping with email", "with email"),
        ("visual aids when explaining, walking through, or describing", "when explaining"),
        ("trust between people and their tools", "trust between people"),
        ("when a build fails, read the whole log first", "read the whole log first"),
        ("a rule — and only this one — decides the fire", "decides the fire"),
        ("reading, writing, and filing of reports", "filing of reports"),
        ("names such as 'v0, the seed', or 'new'", "the seed'"),
    ],
)
def test_what_the_sentence_needs_is_not_offered(description, kept):
    assert kept not in cuts(description)


@pytest.mark.parametrize(
    ("description", "word", "left"),
    [
        ("Git branch awareness when editing", "git", "Branch awareness when editing"),
        (
            "git history audit, secrets from git history",
            "git",
            "history audit, secrets from history",
        ),
        ("global git configuration", "git", "global configuration"),
        ("shipping, git, releases", "git", "shipping, releases"),
    ],
)
def test_a_modifier_goes_wherever_it_stands(description, word, left):
    assert without_word(description, word, USAGE) == left


@pytest.mark.parametrize(
    ("description", "word"),
    [
        ("identity, pull strategy, pagers", "pull"),
        ("overview, getting started guide", "started"),
        ("PR creation as a reflection point", "pr"),
        ("supply chain attacks", "supply"),
        ("a thin api serving files", "api"),
        ("designing an api gateway route", "api"),
        ("working with git", "git"),
        ("how to branch feature work", "branch"),
    ],
)
def test_a_word_stays_where_the_phrase_would_break(description, word):
    assert without_word(description, word, USAGE) == description


def test_no_cut_of_a_real_description_leaves_a_loose_end(real):
    descriptions = [way.alias.description for way in fake_project(real).workspace.ways.values()]
    cut_descriptions = [(whole, left) for whole in descriptions for left in cuts(whole).values()]
    assert len(cut_descriptions) > 200
    for whole, left in cut_descriptions:
        assert not re.search(
            r"^\W*[,;:—]|[,;:—]\s*$|[,;:—]\s*[,;:—]|  |\b(and|or) (and|or)\b", left
        )
        assert left.count("(") == left.count(")")
        last_word = words_of(left)[-1]
        assert last_word not in FUNCTION_WORDS or re.search(rf"(?i){last_word}($|\W\s|\s\W)", whole)
