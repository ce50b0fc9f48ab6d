import json
import os
import tracemalloc
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alias_tui.model.limits import MIB
from alias_tui.model.turn import Turn
from alias_tui.storage.transcripts import find_transcripts, read_traffic
from alias_tui.storage.transcripts.rows import Damage, Unscored
from tests.files import rows_of, write, write_rows
from tests.storage.transcripts.rows import (
    assistant,
    bash,
    call,
    prose,
    queued,
    text,
    tool_result,
    user,
)


@pytest.fixture
def read(tmp_path):
    """Read one transcript, in which a row that is given as bytes is written as it is."""

    def read_rows(*rows):
        lines = [row if isinstance(row, bytes) else line_of(row) for row in rows]
        return read_traffic([write(tmp_path / "talk.jsonl", b"".join(lines))])

    return read_rows


def line_of(row):
    return json.dumps(row).encode() + b"\n"


def turns(traffic):
    return [logged.turn for talk in traffic.conversations for logged in talk.turns]


def pairs(traffic):
    return [(turn.headline, turn.context) for turn in turns(traffic)]


def texts_by_conversation(traffic):
    return {talk.id: [logged.turn.text for logged in talk.turns] for talk in traffic.conversations}


def counts(traffic):
    return {skipped.reason: skipped.count for skipped in traffic.skipped}


def faults(traffic):
    return [(skipped.reason, skipped.first_line) for skipped in traffic.skipped if skipped.is_fault]


def dated(path, modified, letters):
    """Write a transcript with one prompt for each letter, which is also the prompt's uuid."""
    write_rows(path, [user(letter, uuid=letter) for letter in letters])
    os.utime(path, (modified, modified))
    return path


def test_a_prompt_has_the_last_reply_and_a_command_all_prose_since_the_prompt(read):
    traffic = read(
        user("Fix it"),
        prose("I'll  look.\n"),
        assistant(call("ls", description="List files")),
        tool_result("a.py"),
        assistant(text("Found it."), call("make"), call("make test")),
        prose("Done.\n\nAll pass."),
        user([text("Push"), {"type": "image", "source": {"data": "AAAA"}}, text("it")]),
        bash("git push"),
    )
    assert pairs(traffic) == [
        ("Fix it", ""),
        ("$ ls", "I'll look."),
        ("$ make", "I'll look. Found it."),
        ("$ make test", "I'll look. Found it."),
        ("Push\nit", "Done.\n\nAll pass."),
        ("$ git push", ""),
    ]
    assert turns(traffic)[1].description == "List files"
    assert counts(traffic) == {Unscored.OTHER.value: 1}


def test_a_reply_is_cut_at_2000_bytes_between_characters(read):
    assert pairs(read(prose("a" + "é" * 3000), user("Go"))) == [("Go", "a" + "é" * 999)]


@pytest.mark.parametrize("last", [bash("ls"), assistant({"type": "thinking", "thinking": "Hm."})])
def test_there_is_no_reply_if_the_last_assistant_row_has_no_text(read, last):
    assert pairs(read(prose("Looking."), last, user("Stop")))[-1] == ("Stop", "")


@pytest.mark.parametrize("prompt", ["And lint", [text("And lint")]])
def test_a_queued_prompt_has_no_reply_and_ends_the_context(read, prompt):
    traffic = read(prose("Working."), queued(prompt), bash("ls"))
    assert pairs(traffic) == [("And lint", ""), ("$ ls", "")]


def test_only_the_first_of_two_prompts_has_the_reply(read):
    assert pairs(read(prose("Done."), user("a"), user("b"))) == [("a", "Done."), ("b", "")]


@pytest.mark.parametrize(
    ("row", "reason", "context"),
    [
        (user("<command-name>/init"), Unscored.NOT_A_PROMPT, ""),
        (user("\n<command-message>init"), Unscored.NOT_A_PROMPT, ""),
        (user("<local-command-stdout>"), Unscored.NOT_A_PROMPT, ""),
        (user("<bash-input>ls"), Unscored.NOT_A_PROMPT, ""),
        (user("<user-memory-input>"), Unscored.NOT_A_PROMPT, ""),
        (user([text("[Request interrupted by user]")]), Unscored.NOT_A_PROMPT, ""),
        (user([{"type": "image"}]), Unscored.NO_TEXT, ""),
        (user("<ide_opened_file>a.py</ide_opened_file>"), Unscored.NO_TEXT, ""),
        (user("<system-reminder>"), Unscored.NOT_A_PROMPT, "Done."),
        (queued("<task-notification>"), Unscored.NOT_A_PROMPT, "Done."),
        (user("Caveat", isMeta=True), Unscored.META, "Done."),
        (user("So far", isCompactSummary=True), Unscored.COMPACT_SUMMARY, "Done."),
        (assistant(text("Hi."), call("rm x"), isSidechain=True), Unscored.SIDECHAIN, "Done."),
        (user([{"type": "tool_result"}, text("Note")]), Unscored.OTHER, "Done."),
        ({"type": "attachment", "attachment": {"type": "file"}}, Unscored.OTHER, "Done."),
        ({"type": "system", "message": "Compacted"}, Unscored.OTHER, "Done."),
        ({"type": "novel", "message": [1]}, Unscored.UNKNOWN_TYPE, "Done."),
    ],
)
def test_a_row_that_is_no_turn_is_counted_and_ends_the_context_if_the_user_made_it(
    read, row, reason, context
):
    assert pairs(read(prose("Done."), row, user("Go"))) == [("Go", context)]
    traffic = read(prose("Done."), row, row, bash("ls"))
    assert pairs(traffic) == [("$ ls", context)]
    assert (counts(traffic), faults(traffic)) == ({reason.value: 2}, [])


def test_an_editor_block_is_not_part_of_the_prompt(read):
    traffic = read(
        user([text("<ide_selection>a < b\n<p></ide_selection>"), text("Explain")]),
        user("Why? <ide_opened_file>a.py</ide_opened_file>"),
        user("What is <ide_selection> for?"),
    )
    assert texts_by_conversation(traffic)["talk"] == [
        "Explain",
        "Why?",
        "What is <ide_selection> for?",
    ]


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize(("excess", "context"), [(0, "Old. New."), (1, "New.")])
def test_a_context_holds_the_rows_wholly_in_the_last_64_kib(read, newline, excess, context):
    rows = [prose("Old."), tool_result(""), prose("New."), bash("ls")]
    rows[1] = tool_result("x" * (65_536 + excess - sum(len(line_of(row)) for row in rows)))
    lines = [line_of(row).replace(b"\n", newline) for row in [user("Go"), *rows]]
    assert pairs(read(*lines))[-1] == ("$ ls", context)


def test_one_uuid_is_one_row_but_rows_without_one_are_never_merged(read):
    both = assistant(call("ls"), call("pwd"), uuid="1")
    traffic = read(both, both, user("yes"), user("yes"), user("Yes"))
    assert texts_by_conversation(traffic) == {"talk": ["ls", "pwd", "yes", "yes", "Yes"]}
    assert counts(traffic) == {Unscored.REPEATED.value: 1}
    assert turns(traffic)[2] is turns(traffic)[3]


def test_the_older_file_keeps_the_turns_that_a_resumed_one_repeats(tmp_path):
    first_rows = [user("Go", uuid="1"), prose("Done.", uuid="2")]
    resumed = write_rows(tmp_path / "a.jsonl", [*first_rows, user("More", uuid="3")])
    first = write_rows(tmp_path / "b.jsonl", first_rows)
    os.utime(first, (5, 5))
    traffic = read_traffic([resumed, first])
    assert texts_by_conversation(traffic) == {"a": ["More"], "b": ["Go"]}
    assert pairs(traffic) == [("More", "Done."), ("Go", "")]
    assert counts(traffic) == {Unscored.IN_OLDER_FILE.value: 1}
    assert (traffic.conversations[1].path, traffic.conversations[1].modified) == (first, 5)


@pytest.mark.parametrize(
    ("limit", "expected"),
    [
        (6, {"new": "ef", "old": "ab", "middle": "cd"}),
        (5, {"new": "ef", "old": "b", "middle": "cd"}),
        (4, {"new": "ef", "middle": "cd"}),
        (1, {"new": "f"}),
    ],
)
def test_past_the_limit_the_newest_turns_are_kept(tmp_path, limit, expected):
    files = [
        dated(tmp_path / "new.jsonl", 30, "def"),
        dated(tmp_path / "old.jsonl", 10, "ab"),
        dated(tmp_path / "middle.jsonl", 20, "cd"),
    ]
    traffic = read_traffic(files, limit)
    kept = [(name, "".join(texts)) for name, texts in texts_by_conversation(traffic).items()]
    assert kept == list(expected.items())
    assert traffic.is_past_limit == (limit < 6)


def test_a_file_older_than_the_limit_is_not_read(tmp_path):
    damaged = write(tmp_path / "a.jsonl", "not JSON")
    os.utime(damaged, (1, 1))
    assert read_traffic([damaged, dated(tmp_path / "b.jsonl", 2, "ab")], 1).skipped == ()


def test_files_with_one_stem_get_distinct_ids(tmp_path):
    names = ["x/a.jsonl", "y/a.jsonl", "y/a~2.jsonl"]
    files = [write_rows(tmp_path / name, [{"type": "summary"}]) for name in names]
    assert texts_by_conversation(read_traffic(files)) == {"a": [], "a~3": [], "a~2": []}


def test_the_transcripts_of_subagents_are_counted(tmp_path, read):
    for name in ("agent-1.jsonl", "agent-2.jsonl", "agent-2.meta.json"):
        write_rows(tmp_path / "talk/subagents" / name, [user("Search")])
    assert counts(read(user("Go"))) == {Unscored.SUBAGENT.value: 2}


@pytest.mark.parametrize(
    ("row", "damage"),
    [
        (b'{"type": "user", "mess\n', Damage.NOT_JSON),
        (b"\xff\x00\n", Damage.NOT_JSON),
        (b"[1]\n", Damage.NOT_JSON),
        pytest.param(b'{"a":' * 50_000 + b"\n", Damage.NOT_JSON, id="deep"),
        ({"type": "user", "message": None}, Damage.ODD_SHAPE),
        ({"type": "user", "message": "Hi"}, Damage.ODD_SHAPE),
        (user([1, 2]), Damage.ODD_SHAPE),
        (user([text(5)]), Damage.ODD_SHAPE),
        (bash(["ls"]), Damage.ODD_SHAPE),
        (queued(None), Damage.ODD_SHAPE),
    ],
)
def test_a_damaged_row_is_reported_and_the_rest_are_read(read, row, damage):
    traffic = read(user("a"), b"\n", row, user("b"))
    assert texts_by_conversation(traffic) == {"talk": ["a", "b"]}
    assert faults(traffic) == [(damage.value, 3)]


def test_odd_values_that_are_not_needed_do_not_lose_a_command(read):
    other_tool = {"type": "tool_use", "name": "Run", "input": {"command": ["ls"]}}
    traffic = read(assistant(other_tool, call("make", description=None), uuid=7, isMeta=None))
    assert (pairs(traffic), traffic.skipped) == ([("$ make", "")], ())


def test_text_that_is_not_valid_unicode_is_mended(read):
    traffic = read(
        user("a\ud83d 😀 \\ud83d"),
        line_of(user("caf?")).replace(b"?", b"\xe9"),
        tool_result("cut \ud83d"),
    )
    assert texts_by_conversation(traffic) == {"talk": ["a\ufffd 😀 \\ud83d", "caf\ufffd"]}
    assert faults(traffic) == [(Damage.NOT_UTF8.value, 2)]


def test_a_long_text_is_cut_and_reported(read):
    traffic = read(user("a" * 200_000), user("b" * 2 * MIB), bash("c" * 200_001))
    assert [len(turn.text) for turn in turns(traffic)] == [200_000] * 3
    assert counts(traffic) == {Damage.TEXT_CUT.value: 2}


@pytest.mark.parametrize(("size", "expected"), [(6, []), (20, [(Damage.ROW_TOO_LONG.value, 1)])])
def test_a_huge_row_is_held_once_and_only_up_to_the_limit(tmp_path, monkeypatch, size, expected):
    monkeypatch.setattr("alias_tui.storage.transcripts.rows.ROW_BYTES", 7 * MIB)
    path = write_rows(tmp_path / "a.jsonl", [tool_result("x" * size * MIB), user("Go")])
    tracemalloc.start()
    traffic = read_traffic([path])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (pairs(traffic), faults(traffic)) == ([("Go", "")], expected)
    assert peak < 12 * MIB


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b'{"lane": "prompt", "text": "private"}\n', "no row is of a type"),
        (bytes(range(256)), "no line is a JSON object"),
        (json.dumps([user("private")], indent=1).encode(), "no line is a JSON object"),
        (line_of(user("private")).decode().encode("utf-16"), "in UTF-8"),
        ("missing", "cannot be read: No such file"),
        ("folder", "cannot be read: Is a directory"),
    ],
    ids=["empty", "reviews", "binary", "array", "utf-16", "missing", "folder"],
)
def test_a_file_that_is_no_transcript_is_reported_with_the_cause(tmp_path, content, cause):
    path = tmp_path / "odd.jsonl"
    if content == "folder":
        path.mkdir()
    elif content != "missing":
        write(path, content)
    traffic = read_traffic([path, dated(tmp_path / "good.jsonl", 1, "a")])
    assert texts_by_conversation(traffic) == {"good": ["a"]}
    (skipped,) = traffic.skipped
    assert (skipped.path, skipped.is_fault) == (path, True)
    assert cause in skipped.reason
    assert "private" not in skipped.reason


WORDS = st.text('aé😀"\\\n\u2028 ', max_size=6).map(lambda middle: f"x{middle}x")
ROWS = st.lists(st.tuples(st.sampled_from([user, prose, bash, tool_result]), WORDS), min_size=1)
JSON = st.recursive(
    st.sampled_from([None, True, 1, "", "user", "assistant", "text", "tool_use", "Bash"]),
    lambda values: (
        st.lists(values, max_size=2)
        | st.dictionaries(st.sampled_from(["type", "text", "name", "input", "command"]), values)
    ),
    max_leaves=5,
)


@settings(max_examples=40)
@given(ROWS, st.sampled_from(["\n", "\r\n", "\n\n"]), st.sampled_from(["utf-8", "utf-8-sig"]))
def test_the_way_a_file_was_saved_changes_nothing(read, rows, newline, encoding):
    built = [build(words) for build, words in rows]
    clean = read(*built)
    resaved = newline.join(json.dumps(row, ensure_ascii=False) for row in built)
    traffic = read(resaved.encode(encoding))
    assert (pairs(traffic), counts(traffic)) == (pairs(clean), counts(clean))
    expected = [words for build, words in rows if build in (user, bash)]
    assert texts_by_conversation(traffic) == {"talk": expected}


@settings(max_examples=40)
@given(ROWS, WORDS, st.integers(1, 60))
def test_a_half_written_last_line_costs_only_itself(read, rows, words, length):
    built = [build(row_words) for build, row_words in rows]
    traffic = read(*built, json.dumps(user(words), ensure_ascii=False).encode()[:length])
    assert pairs(traffic) == pairs(read(*built))
    assert faults(traffic) == [(Damage.HALF_WRITTEN.value, len(rows) + 1)]


@settings(max_examples=60)
@given(JSON, st.binary(max_size=20))
def test_no_row_stops_the_reading(read, value, noise):
    odd_rows = [value, user(value), assistant(value), bash(value), queued(value), noise + b"\n"]
    all_turns = turns(read(user("first"), *odd_rows, user("last")))
    assert (all_turns[0].text, all_turns[-1].text) == ("first", "last")


def test_the_real_conversations_give_the_turns_that_were_reviewed(conversations):
    traffic = read_traffic(find_transcripts([conversations / "bookminder"], conversations))
    assert Counter(turn.lane for turn in turns(traffic)) == {"prompt": 660, "command": 1152}
    # The data set counts these 14 rows of shell input and output among its 674 prompts.
    assert counts(traffic)[Unscored.NOT_A_PROMPT.value] == 14
    by_uuid = {logged.uuid: logged.turn for talk in traffic.conversations for logged in talk.turns}
    for review in rows_of(conversations / "reviews.jsonl"):
        if not review["text"].startswith(("<bash-", "<local-command-")):
            reviewed = Turn(review["text"], review["context"], review["lane"])
            assert by_uuid[review["uuid"]] == reviewed


def test_the_raw_transcripts_hold_two_commands_of_the_main_agent(conversations):
    traffic = read_traffic(find_transcripts([conversations / "raw"], conversations))
    assert [turn.lane for turn in turns(traffic)] == ["command", "command"]
    assert (counts(traffic)[Unscored.SIDECHAIN.value], faults(traffic)) == (22, [])


def test_a_new_type_of_block_is_counted_apart_from_those_that_are_never_scored(read):
    traffic = read(assistant({"type": "thinking"}), assistant({"type": "prose", "text": "Done."}))
    assert counts(traffic) == {Unscored.OTHER.value: 1, Unscored.UNKNOWN_TYPE.value: 1}
