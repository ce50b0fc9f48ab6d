"""The rules that every tuned alias keeps, whatever order the moves come in."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alias_tui.authoring.tuning.moves import WayMoves
from alias_tui.authoring.tuning.suggestion import Move
from alias_tui.authoring.tuning.wording import Wording
from alias_tui.evaluation.pasting import is_quoted_in, words_of
from alias_tui.model.decision import RefusedSuggestion
from alias_tui.model.turn import Turn
from tests.files import INTENTS, PROBES, write_golden, write_probes, write_rows, write_way
from tests.projects import applied, fake_project

WAY = "baking/bread"
EXAMPLES = ["why is my loaf so dense", "the starter smells of acetone today"]
FITTED, GOLDEN = "knead the fitted dough", "proof the golden dough"
REVIEWED, FROM_TRAFFIC = "shape the private boule", "score the replied batard"


@pytest.fixture
def project(tmp_path):
    body = "Knead the dough. A starter lifts the dough, and a starter needs feeding every day.\n"
    description = "Baking bread at home, sourdough care, oven timing, crust colour"
    write_way(tmp_path, WAY, description, "bread breads flour oven yeast crumb", body=body)
    write_probes(tmp_path / PROBES, [(FITTED, WAY, 1)])
    write_golden(tmp_path, WAY, [GOLDEN])
    rows = [{"prompt": text, "way": WAY, "label": 1} for text in (*EXAMPLES, REVIEWED)]
    rows.append({"prompt": FROM_TRAFFIC, "reply": "It has risen.", "way": WAY, "label": 1})
    write_rows(tmp_path / INTENTS, rows)
    reviews = [{"text": REVIEWED, "wanted": [WAY]}, {"text": "zanzibar zanzibar", "wanted": [WAY]}]
    write_rows(tmp_path / "reviews/reviews.jsonl", reviews)
    return fake_project(tmp_path)


def moves_of(project):
    return WayMoves(project.scores, Wording(project.workspace), WAY)


def test_only_intents_that_test_nothing_and_are_not_private_serve_as_examples(project):
    assert [move.text for move in moves_of(project).examples()] == EXAMPLES


@pytest.mark.parametrize("text", [FITTED, GOLDEN, REVIEWED, FROM_TRAFFIC])
def test_a_guarded_text_cannot_be_added(project, text):
    moves = moves_of(project)
    assert moves.applied(Move("add", text), moves.start) is None


def phrases_of(moves):
    return [move for phrases in moves.phrases().values() for move in phrases]


def test_terms_are_those_of_the_ways_own_text_that_its_vocabulary_lacks(project):
    terms = [move.text for move in moves_of(project).terms()]
    assert set(terms[:2]) == {"dough", "starter"} and "crust" in terms
    assert not {"oven", "bread", "zanzibar", "loaf"} & set(terms)


def test_phrases_are_the_recurring_words_of_intents_that_may_be_quoted(project):
    # The body has "starter", and also the "dough" of the intents that may not be quoted.
    assert {move.text for move in phrases_of(moves_of(project))} == {"starter"}
    project = applied(project, project.label(WAY, [Turn("a dense loaf again")], 1))
    phrases = {move.text for move in phrases_of(moves_of(project))}
    assert phrases == {"starter", "dense", "loaf", "dense loaf"}


def test_a_word_may_be_repeated_once(project):
    moves = moves_of(project)
    repeat = next(move for move in moves.repeats() if move.text == "yeast")
    repeated = moves.applied(repeat, moves.start)
    assert str(repeat) == 'add "yeast" again' and repeated.vocabulary.split().count("yeast") == 2
    assert moves.applied(repeat, repeated) is None


def test_the_item_that_names_the_way_stays_first(tmp_path):
    write_way(tmp_path, WAY, "bread recipes, oven timing, bread storage, crust colour", "flour")
    removals = {move.text for move in moves_of(fake_project(tmp_path)).removals()}
    assert "bread storage" in removals and "bread recipes" not in removals


def test_any_run_of_moves_keeps_the_rules(project):
    moves = moves_of(project)
    start, offered = moves.start, [*moves.removals(), *moves.examples(), *moves.terms()]
    offered += [*moves.repeats(), *phrases_of(moves)]

    @given(st.permutations(offered), st.integers(1, len(offered)))
    def check(order, count):
        alias = start
        for move in order[:count]:
            alias = moves.applied(move, alias) or alias
        assert {"baking", "bread"} <= set(words_of(alias.description))
        assert {"bread", "breads"} <= set(words_of(alias.vocabulary))
        size, start_size = len(alias.text.split()), len(start.text.split())
        assert 0.5 * start_size <= size <= 1.5 * start_size
        quoted = [text for text in EXAMPLES if is_quoted_in(text, alias.text)]
        assert len(quoted) <= 1 and all(map(alias.vocabulary.endswith, quoted))

    check()


def test_a_short_alias_may_grow_by_one_example_and_no_more(tmp_path):
    write_way(tmp_path, WAY, "Baking", "bread")
    write_probes(tmp_path / INTENTS, [(text, WAY, 1) for text in EXAMPLES])
    moves = moves_of(fake_project(tmp_path))
    first, second = moves.examples()
    grown = moves.applied(first, moves.start)
    assert grown.vocabulary == f"bread {EXAMPLES[0]}"
    assert not any(moves.applied(move, grown) for move in (second, Move("add", "rye")))
    assert moves.applied(Move("remove", "dense"), grown) is None


def test_a_removed_word_is_not_brought_back(project):
    moves = moves_of(project)
    without = moves.applied(Move("remove", "yeast"), moves.start)
    assert moves.applied(Move("add", "fresh yeast"), without) is None


def test_a_refusal_rules_out_the_word_and_any_phrase_that_holds_it(project):
    refusals = [RefusedSuggestion(WAY, "remove", "oven"), RefusedSuggestion(WAY, "add", "loaf")]
    assert {"oven", "oven timing"} <= {move.text for move in moves_of(project).removals()}
    moves = moves_of(applied(project, project.decide("refuse", refusals)))
    assert not any("oven" in move.text for move in moves.removals())
    assert [move.text for move in moves.examples()] == EXAMPLES[1:]


@pytest.mark.parametrize(
    ("way", "name_words"),
    [("code/debugging", {"debug", "code"}), ("historysever", {"history", "sever"})],
)
def test_a_name_word_stays_in_another_form_or_as_part_of_a_compound(tmp_path, way, name_words):
    vocabulary = {"debug", "code", "history", "sever", "git"}
    write_way(tmp_path, way, "Some work", " ".join(sorted(vocabulary)))
    project = fake_project(tmp_path)
    removals = WayMoves(project.scores, Wording(project.workspace), way).removals()
    assert {move.text for move in removals} == vocabulary - name_words
