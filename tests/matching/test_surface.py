"""What today's engine makes of a prompt and of a body before it embeds them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alias_tui.matching.sections import sections_of
from alias_tui.matching.surface import Surface, surface_of
from alias_tui.model.turn import Turn
from tests.storage.support import characters

LONG = "long enough to be kept as a piece"


@pytest.mark.parametrize(
    ("prompt", "chunks"),
    [
        ("Fix it. Ship it.", []),
        ("Fix the build! Then  ship\nit?\tOK", ["fix the build!", "then ship it?"]),
        ("use a cache, e.g. redis or similar", ["use a cache, e.g.", "redis or similar"]),
        ("first paragraph\n\nsecond paragraph", ["first paragraph", "second paragraph"]),
        ("first paragraph\r\n\r\nsecond one", ["first paragraph second one"]),
        ('he said "stop." then left', ['he said "stop." then left']),
        ("fix .env in v1.2。 then this.\xa0and that", ["fix .env in v1.2。 then this. and that"]),
        ("say it again. Say  it again. say it again.", ["say it again."]),
        (
            " ".join(f"sentence {n:02}." for n in range(14)),
            [f"sentence {n:02}." for n in range(12)],
        ),
    ],
)
def test_the_chunks_are_the_first_12_distinct_sentences_that_are_long_enough(prompt, chunks):
    assert list(surface_of(Turn(prompt)).chunks) == chunks


def test_the_reply_keeps_its_case_and_only_its_first_2000_bytes():
    assert surface_of(Turn("Go ON", "Done. ")).text == "go on\nDone."
    assert "tail" not in surface_of(Turn("go on.", "a" + "é" * 1000 + ". The tail.")).text


@pytest.mark.parametrize(
    ("fits", "over"), [("x " * 110, "x " * 111), ("x" * 443, "x" * 444), ("日" * 110, "日" * 111)]
)
def test_size_is_the_most_of_words_characters_and_cjk(fits, over):
    assert [surface_of(Turn(text)).is_reduced for text in (fits, over)] == [False, True]


def test_one_long_sentence_becomes_its_commonest_terms_in_order():
    text = "rare1 the " + "a-b c_d " * 54 + "rare2 rare3"
    assert surface_of(Turn(text)).text == "rare1 " + "a-b c_d " * 54 + "rare2"
    assert surface_of(Turn("the " * 200)).text == "the " * 110


def test_salient_sentences_are_kept_in_order_and_one_that_does_not_fit_is_skipped():
    text = f"odd one out. {'cache ' * 120}here. {'so ' * 105}on. clear cache."
    assert surface_of(Turn(text)).text == "odd one out. clear cache."


@given(st.text(st.sampled_from("ab .!\n日İ"), max_size=900), st.text(characters, max_size=30))
def test_any_text_gives_at_most_12_distinct_chunks(text, reply):
    chunks = surface_of(Turn(text, reply)).chunks
    assert len(set(chunks)) == len(chunks) <= 12 and all(len(chunk) >= 12 for chunk in chunks)


@pytest.mark.parametrize(
    ("body", "sections"),
    [
        (f"{LONG}\n## The `Head`\r\n{LONG}\r\n", [LONG, f"The `Head`. {LONG}"]),
        (f"# A very long heading that does not count\nshort\n#tag\n# See Also\n{LONG}", []),
        (f"<!-- a\n# comment -->{LONG}\n  ```sh\n# code\n```\n| a | table |", [LONG]),
        (f"~~~\n{LONG}\n~~~", [f"~~~ {LONG} ~~~"]),
        (f"- - a\n* b\n> c\n12. d\n-e {LONG}", [f"- a b c d -e {LONG}"]),
        (f"`a` *b* **c** [d](http://e) {LONG}", [f"a b c d {LONG}"]),
        ("# H\n" + "word " * 124, ["H. " + " ".join(["word"] * 120)]),
    ],
)
def test_a_body_is_cut_into_sections_by_lines_as_the_engine_does(body, sections):
    assert list(sections_of(body)) == sections


def test_a_commands_surface_is_its_context_text_and_description_with_their_case():
    turn = Turn("git Push", "Now\n\nI'll  push.", "command", "Push it")
    assert surface_of(turn) == Surface("Now I'll push. git Push Push it", chunks=None)


def test_a_commands_surface_is_reduced_past_a_size_of_75():
    surfaces = [surface_of(Turn("x " * size, lane="command")) for size in (75, 76)]
    assert [surface.is_reduced for surface in surfaces] == [False, True]
    assert surfaces[1].text.split() == ["x"] * 75


@pytest.mark.parametrize("text", ["  <System-Reminder> x", "[attend] x", "<command-name>/x"])
def test_only_a_prompt_that_starts_as_a_message_of_the_harness_is_skipped(text):
    turns = Turn(text), Turn(f"see {text}"), Turn(text, lane="command")
    assert [surface_of(turn).is_skipped for turn in turns] == [True, False, False]
