"""Which fires are bleed, and which pairs are worth a label."""

from collections import Counter

import pytest

from alias_tui.evaluation.bleed import grouped
from alias_tui.model.probe import ListedTurn
from alias_tui.model.turn import Turn
from tests.files import EVIDENCE, INTENTS, PROBES, write_panel, write_probes, write_rows, write_way
from tests.projects import applied, fake_project, real_project


@pytest.fixture
def fruit(tmp_path):
    for way in ("apple", "apple/green", "pear"):
        write_way(tmp_path, way, "fruit", way.replace("/", " "))
    write_probes(tmp_path / INTENTS, [("fruit apple", "apple", 1)])
    return tmp_path


def queue(root):
    return [(pair.source, pair.target, pair.kind) for pair in fake_project(root).bleed_pairs()]


def accept_all(root):
    project = fake_project(root)
    project.apply(project.accept_bleed(project.bleed_pairs(), "both are fruit"))


def test_kin_are_no_strays_and_labels_settle_suspicion(fruit):
    assert queue(fruit) == [("apple", "pear", "suspected")]
    write_probes(fruit / PROBES, [("fruit apple", "pear", 1)])
    assert [pair for pair in queue(fruit) if pair[1] == "pear"] == []
    write_probes(fruit / PROBES, [("fruit apple", "apple/green", 0), ("pear", "pear", 0)])
    write_panel(fruit, {"off_topic": ["green"], "narrow": ["pear pear"]})
    assert queue(fruit) == [
        ("apple", "apple/green", "confirmed"),
        ("negatives", "pear", "confirmed"),
        ("panel:off_topic", "apple/green", "confirmed"),
        ("apple", "pear", "suspected"),
        ("panel:narrow", "pear", "panel"),
    ]


def test_a_second_owner_of_an_intent_adds_no_pair_and_moves_none(fruit):
    write_way(fruit, "quince", "fruit", "quince jelly")  # The longer alias scores under pear's.
    assert queue(fruit) == [("apple", "pear", "suspected"), ("apple", "quince", "suspected")]
    write_probes(fruit / EVIDENCE, [("fruit apple", "pear", 1)])
    assert queue(fruit) == [("apple", "quince", "suspected")]


@pytest.mark.parametrize(
    "worsen",
    [
        lambda root: write_way(root, "pear", "fruit", "pear apple"),
        lambda root: write_probes(root / PROBES, [("fruit", "apple", 1)]),
        lambda root: write_probes(root / PROBES, [("fruit apple", "pear", 0)]),
    ],
    ids=["a higher cosine", "a new prompt", "confirmed"],
)
def test_an_accepted_pair_comes_back_if_it_gets_worse(fruit, worsen):
    accept_all(fruit)
    assert queue(fruit) == []
    worsen(fruit)
    assert fake_project(fruit).bleed_pairs()[0].outgrown.reason == "both are fruit"


@pytest.mark.parametrize("confirmed_reply", ["", "ok"], ids=["bare", "with a reply"])
def test_an_accepted_pair_hides_no_bleed_that_is_confirmed_later(fruit, confirmed_reply):
    """The same text is an intent both with a reply and without, and one of them was confirmed."""

    def row(way, label, reply):
        return {"prompt": "fruit apple", "way": way, "label": label, "reply": reply}

    other_reply = "" if confirmed_reply else "ok"
    rows = [row("apple", 1, "ok"), row("pear", 0, other_reply)]
    write_rows(fruit / EVIDENCE, rows)
    accept_all(fruit)
    assert queue(fruit) == []
    write_rows(fruit / EVIDENCE, [*rows, row("pear", 0, confirmed_reply)])
    (pair,) = fake_project(fruit).bleed_pairs()
    assert pair.outgrown and Turn("fruit apple", confirmed_reply) in pair.confirmed


def test_bleed_is_filtered_and_grouped_with_the_worst_target_first(sample):
    project = real_project(sample)
    pairs, scores = project.bleed_pairs(), project.scores
    by_target = grouped(pairs, "target")
    assert all(group.bleed == scores.tally(group.name).bleed for group in by_target)
    assert by_target[0].bleed == max(scores.tally(way).bleed for way in scores.aliases)
    assert sum(len(group.pairs) for group in grouped(pairs, "domain")) == len(pairs)
    worst = by_target[0].name
    wanted = [pair for pair in pairs if "ops/" in pair.source and pair.target == worst]
    assert project.bleed_pairs(f"from:ops/ to:{worst}") == wanted != []


def test_real_candidates_are_high_spread_over_ways_and_never_of_kin(real, single):
    candidates = real_project(real).mine(50)
    assert candidates[0].turn.text == "pin the dependency versions in the lockfile"
    assert candidates[0].way.endswith("/lockfile")
    assert max(Counter(candidate.way for candidate in candidates).values()) <= 2
    assert min(candidate.figure for candidate in candidates) > 0.325
    assert not [c for c in candidates if f"{c.way}/".startswith(f"{c.source}/")]


def test_no_pair_is_asked_twice_or_in_near_duplicate(fruit):
    intents = [(prompt, "apple", 1) for prompt in ("fruit apple", "apple fruit", "fruit pie")]
    write_probes(fruit / INTENTS, intents)
    project = fake_project(fruit)
    first, second = project.mine(10)
    assert ["pie" in first.turn.text, "pie" in second.turn.text].count(True) == 1
    project = applied(project, project.label(first.way, [first.turn], 0))
    assert applied(project, project.skip_candidate(second)).mine(10) == []


def test_prompts_from_real_use_lead_with_their_nearest_way_and_the_one_that_they_fired(sample):
    listed = [
        ListedTurn(Turn("squash my last three commits"), "prompts.txt:1"),
        ListedTurn(Turn("hm"), "events.jsonl:1", "ops/logging"),
    ]
    candidates = real_project(sample).mine(20, listed)
    assert (candidates[0].source, candidates[0].way) == ("prompts.txt:1", "delivery/commits")
    assert ("hm", "ops/logging") in [(c.turn.text, c.way) for c in candidates[:6]]
