"""The words that suggestions draw on, and the search that picks among them."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
import pytest
from numpy.typing import NDArray

from alias_tui.curation.suggest.prose import passages
from alias_tui.curation.suggest.search import MAX_STEPS, Lesson, Step, apply, search
from alias_tui.curation.suggest.terms import Lexicon, content_words, stem

DIMENSIONS = 256
DATABASE_WORDS = {"schema", "migration", "column", "table", "rollback", "backfill", "índice"}


def direction(word: str) -> NDArray[np.float64]:
    return np.random.default_rng(zlib.crc32(word.encode())).normal(size=DIMENSIONS)


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    """A bag of words, in which the database words are alike and all others unrelated."""
    rows = np.zeros((len(texts), DIMENSIONS), dtype=np.float32)
    for row, text in zip(rows, texts, strict=True):
        for word in text.lower().split() or [""]:
            row += direction(word) + (word in DATABASE_WORDS) * 0.7 * direction("#database")
        row /= np.linalg.norm(row)
    return rows


FOREIGN = ["deploy release", "deploy now", "release notes", "deploy staging", "cut release"]
LESSON = Lesson(
    way="migrations",
    description="schema migration",
    vocabulary=("schema", "table", "deploy", "release", "column"),
    body="Write a rollback and a backfill\nTry the rollback before the backfill",
    intents=("backfill column", "rollback migration", "backfill table", "rollback schema lunch"),
    negatives=embed(["capital of france"]),
    foreign=embed(FOREIGN),
    bar=0.3,
    refused=frozenset(),
)
LEXICON = Lexicon({"migrations": "\n".join(LESSON.intents), "releases": "\n".join(FOREIGN)})


def steps_for(lesson: Lesson) -> list[Step]:
    return list(search(lesson, LEXICON, embed))


def edited_alias(lesson: Lesson) -> NDArray[np.float32]:
    vocabulary = reduce(apply, steps_for(lesson), lesson.vocabulary)
    return embed([f"{lesson.description} {' '.join(vocabulary)}"]).ravel()


def terms(body: str, *intents: str, alias: str = "") -> list[str]:
    return Lexicon({}).terms("way", alias, body, intents)


@pytest.mark.parametrize(
    "forms",
    [
        "migrate migrated migrating migration Migrations",
        "commit commits committed committing",
        "dependency dependencies",
        "cache caches caching",
        "process processes",
        "patch patches",
    ],
)
def test_the_forms_of_a_word_share_a_stem(forms: str) -> None:
    assert len(set(map(stem, forms.split()))) == 1


def test_different_words_keep_different_stems() -> None:
    words = ["commit", "comment", "css", "cs", "test", "text", "api", "app"]
    assert len(set(map(stem, words))) == len(words)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Please fix the Schema, then fix the tests!", ["fix", "schema", "tests"]),
        ("what's in the repo’s .env? I don't know", ["repo", ".env"]),
        ("using 42 third-party CI runners", ["third-party", "ci", "runners"]),
        ("Déploiement, миграция, परीक्षण、移行", ["déploiement", "миграция", "परीक्षण", "移行"]),
        ("... -- ' ", []),
    ],
)
def test_content_words(text: str, expected: list[str]) -> None:
    assert content_words(text) == expected


def test_terms_leave_out_every_form_of_a_word_in_the_alias() -> None:
    body = "Migrations need a rollback plan, a lock and a hotfix."
    assert terms(body, alias="Migrate, hotfix-plan .lock") == ["rollback"]


def test_terms_leave_out_code_blocks_links_paths_and_qualifiers() -> None:
    body = (
        "Silently `rebase` --force src/app.py user_id [branches](https://example.org/hidden)\n"
        "```\nfenced\n```\n<!-- comment -->\n## See also\nneighbour"
    )
    assert terms(body) == ["rebase", "branches"]


def test_terms_keep_accents_and_other_scripts() -> None:
    words = ["índice", "cafe\u0301", "миграция", "परीक्षण"]
    assert terms(" ".join(words)) == words


def test_terms_rank_by_use_and_drop_words_that_many_ways_share() -> None:
    body = "project project project index rollback rollback"
    lexicon = Lexicon({"way": body} | {f"other{n}": "project" for n in range(5)})
    assert lexicon.terms("way", "", body, ()) == ["rollback", "index"]


def test_a_word_is_distinctive_if_no_other_way_uses_it() -> None:
    lexicon = Lexicon({"way": "flyway deploy the", "other": "deploying"})
    words = ["flyway", "deploy", "the"]
    assert [word for word in words if lexicon.is_distinctive("way", word)] == ["flyway"]


def test_passages_spread_over_the_body() -> None:
    assert passages("a b c d e f g h", most=2, length=2) == ["a b", "e f"]
    assert passages("```\nonly code\n```", most=2, length=2) == []


def test_apply_removes_every_occurrence_and_appends() -> None:
    assert apply(("a", "b", "a"), Step("remove", "a")) == ("b",)
    assert apply(("a",), Step("add", "b")) == ("a", "b")


def test_search_drops_bleeding_words_and_adds_terms_but_no_incidental_word() -> None:
    assert set(steps_for(LESSON)) == {
        Step("remove", "deploy"),
        Step("remove", "release"),
        Step("add", "rollback"),
        Step("add", "backfill"),
    }


def test_search_never_yields_a_refused_step() -> None:
    refused = frozenset({Step("remove", "deploy"), Step("add", "rollback")})
    steps = steps_for(replace(LESSON, refused=refused))
    assert steps
    assert refused.isdisjoint(steps)


def test_search_does_not_wake_a_silent_negative() -> None:
    before = embed([f"{LESSON.description} {' '.join(LESSON.vocabulary)}"])
    after = edited_alias(LESSON)
    # A prompt unrelated to the old alias, just where the free search moves it.
    quiet = after - (before @ after) * before
    quiet /= np.linalg.norm(quiet)
    assert quiet[0] @ after >= LESSON.bar
    assert quiet[0] @ edited_alias(replace(LESSON, negatives=quiet)) < LESSON.bar


def test_negatives_alone_get_a_word_removed() -> None:
    lesson = replace(LESSON, body="", intents=(), foreign=embed([]))
    assert steps_for(lesson) == []
    negatives = embed(["deploy", "deploy now", "deploy it", "deploy staging"] * 3)
    assert Step("remove", "deploy") in steps_for(replace(lesson, negatives=negatives))


def test_search_keeps_half_of_a_vocabulary_however_much_it_bleeds() -> None:
    lesson = replace(LESSON, foreign=embed(list(LESSON.vocabulary) * 50))
    assert sum(step.action == "remove" for step in steps_for(lesson)) == 2


def test_search_fills_an_empty_vocabulary() -> None:
    assert Step("add", "backfill") in steps_for(replace(LESSON, vocabulary=()))


def test_search_with_nothing_to_learn_from_suggests_nothing() -> None:
    none = embed([])
    lesson = Lesson("new", "", (), "", (), none, none, 0.3, frozenset())
    assert steps_for(lesson) == []


def test_search_streams_and_stops_within_its_budget() -> None:
    phrases: list[str] = []

    def counting_embed(texts: Sequence[str]) -> NDArray[np.float32]:
        phrases.extend(text for text in texts if " " in text)
        return embed(texts)

    lesson = replace(LESSON, vocabulary=(*LESSON.vocabulary, *(f"noise{n}" for n in range(200))))
    lesson = replace(lesson, foreign=embed([f"noise{n} noise{n + 1}" for n in range(199)]))
    stream = search(lesson, Lexicon({"other": " ".join(lesson.vocabulary)}), counting_embed)
    next(stream)
    assert len(phrases) <= 25
    assert len(list(stream)) == MAX_STEPS - 1
    assert len(phrases) <= 60
