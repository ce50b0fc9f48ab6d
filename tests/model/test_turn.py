"""Two turns are equal if the engine cannot tell them apart, and only then."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alias_tui.errors import UserError
from alias_tui.model import limits
from alias_tui.model.turn import REPLY_BYTES, Turn, cut_reply

words = st.lists(st.text("abé", min_size=1, max_size=3), min_size=1, max_size=4)


@settings(max_examples=40)
@given(words, st.sampled_from([" ", "  ", "\t", "\u00a0"]), st.sampled_from(["prompt", "command"]))
def test_case_and_spacing_make_no_other_turn(words, space, lane):
    plain, respelt = " ".join(words), space + space.join(words).upper() + "\n"
    assert len({Turn(plain, plain, lane), Turn(respelt, respelt, lane)}) == 1


def test_all_that_the_engine_scores_differently_makes_another_turn():
    turns = [
        Turn("a b"),
        Turn("a\n\nb"),
        Turn("a", "b"),
        Turn("a b", "c"),
        Turn("a b", lane="command"),
        Turn("a\nb", lane="command"),
        Turn("a b", "c", "command"),
        Turn("a b", "", "command", "c"),
    ]
    assert len(set(turns)) == len(turns) and Turn("a\nb") == Turn("a b", " ") == turns[0]


def test_a_reply_counts_only_as_far_as_the_engine_reads_it():
    start = "x" * (REPLY_BYTES - 1)
    assert cut_reply(start + "é") == start
    assert Turn("p", start + "ya") == Turn("p", start + "yb") != Turn("p", start + "z")


def test_a_digest_never_changes_because_baselines_and_decisions_store_it():
    turns = Turn("Amend it", "Done."), Turn("git push", "Now.", "command", "Push")
    assert [turn.digest for turn in turns] == [
        "6715eb0792399782a190ae98",
        "434375be4898237613146244",
    ]


def test_a_leading_dollar_marks_a_command():
    command = Turn.typed(" $ git push", "Now.")
    assert command == Turn("git push", "Now.", "command") and command.headline == "$ git push"
    assert str(command) == "$ git push [context: Now.]"
    assert Turn.typed("it costs $ 5").is_bare_prompt


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([" \n"], "The prompt is empty"),
        (["", None, "command"], "The command is empty"),
        (["p", "x" * (limits.PROMPT_CHARACTERS + 1)], "The reply is longer than .* 20,000"),
        (["ls", None, "command", "\ud800"], "The description is not valid Unicode"),
    ],
    ids=range(4),
)
def test_text_that_cannot_be_scored_is_refused_with_the_cause(parts, message):
    with pytest.raises(UserError, match=message):
        Turn.checked(*parts)
