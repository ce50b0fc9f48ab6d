"""Ways that compete: the matcher against a plain reading of its rules, and a rival's flips."""

import itertools
import math

import pytest
from pytest import approx

from alias_tui.storage.prompts import Prompt
from alias_tui.matching.registry import MATCHERS
from alias_tui.matching.sections import sections_of
from alias_tui.matching.surface import surface_of
from tests.support import (
    INTENTS,
    commit_all,
    failures,
    real_scores,
    replace_in,
    rows_of,
    way_file,
    write,
    write_probes,
    write_settings,
    write_way,
)
from tests.toy_matcher import BestOnly

SQUASH = "squash my last three git commits"


class PlainEngine:
    """The rules, one way and one text at a time."""

    def __init__(self, scores, admission, rank):
        self.scores, self.admission, self.rank = scores, admission, rank

    def cosine(self, one, other):
        vectors = self.scores.embedder.embed([one, other])
        return float(vectors[0] @ vectors[1])

    def alias(self, way, text):
        return self.cosine(self.scores.aliases[way].text, text)

    def sections(self, way, text):
        sections = sections_of(self.scores.workspace.ways[way].body)
        return sorted((self.cosine(section, text) for section in sections), reverse=True)

    def blended(self, way, text):
        alias, sections = self.alias(way, text), self.sections(way, text)
        if alias < 0 or not sections:
            return alias
        return (alias + 0.25 * sections[0]) / (1 if self.rank == "on" else 1.25)

    def score(self, way, surface):
        if len(surface.chunks) == 1 and self.rank != "off":
            return max(0, self.blended(way, surface.chunks[0]))
        return max(0, self.alias(way, surface.text))

    def stages(self, chunks):
        """Of the admitted ways, each with its peak, share and confirm."""
        ways, blends = self.scores.competitors, self.rank in ("on", "scaled")
        figure = self.blended if blends else self.alias
        table = [{way: figure(way, chunk) for way in ways} for chunk in chunks]
        shares, leaders = {}, set()
        for row in table:
            top = sorted((way for way in ways if row[way] >= 0), key=row.get, reverse=True)[:8]
            leaders.update(top[:1])
            whole = sum(math.exp(row[way] / 0.08) for way in top)
            for way in top:
                shares[way] = shares.get(way, 0) + math.exp(row[way] / 0.08) / whole / len(chunks)
        peaks = {way: max(row[way] for row in table) for way in shares}
        if self.admission == "share":
            leaders = {way for way, share in shares.items() if share >= 0.15}
        admitted = [way for way in sorted(shares) if peaks[way] >= 0.5 or way in leaders]
        found = {}
        for place, way in enumerate(sorted(admitted, key=peaks.get, reverse=True)):
            chunk = chunks[[row[way] for row in table].index(peaks[way])]
            sections = self.sections(way, chunk)[1 if blends else 0 :]
            confirm = None if place >= 6 else sections[0] if sections else self.alias(way, chunk)
            stage = "capped" if place >= 6 else "fired" if confirm >= 0.35 else "not-confirmed"
            found[way] = (stage, peaks[way], shares[way], confirm)
        return found


@pytest.mark.parametrize("rank", ["scaled-single", "off", "on", "scaled"])
@pytest.mark.parametrize("admission", ["share", "chunk_top"])
def test_each_admission_and_body_rank_follows_the_rules(sample, admission, rank):
    write_settings(sample, f"admission: {admission}\nbody_rank: {rank}\n")
    write_way(sample, "bodiless", "Squash git commits", "rebase fixup", body="")
    body = "# One\nSquash the fixup commits first.\n# Two\nRebase the branch onto main after.\n"
    write_way(sample, "sectioned", "Tidy git history", "squash", body=body)
    replace_in(way_file(sample, "web/api"), "vocabulary:", "when:\n  file_exists: no\nvocabulary:")
    texts = [SQUASH, *(row["prompt"] for row in rows_of(sample / INTENTS)[::6])]
    groups = (texts[at : at + size] for at, size in itertools.product((0, 9, 22), (1, 2, 3, 8)))
    prompts = [
        *(Prompt(". ".join(group)) for group in groups),
        Prompt(f"OK. {SQUASH}"),
        Prompt("ci"),
    ]
    scores = real_scores(sample)
    matches, plain, seen = scores.on(*prompts), PlainEngine(scores, admission, rank), set()
    for place, surface in enumerate(map(surface_of, prompts)):
        stages = plain.stages(surface.chunks) if len(surface.chunks) > 1 else None
        for way in scores.competitors:
            found = matches.reading(way, place)
            seen.add(found.stage)
            assert found.score == approx(plain.score(way, surface), abs=1e-5)
            if stages is None:
                assert (found.stage, found.fires) == (None, found.probability >= 0.5)
                continue
            assert found.fires == (found.stage == "fired") == (found.decided_by.margin >= 0)
            if way in stages:
                figures = (found.stage, found.peak, found.share, found.confirm)
                assert figures == approx(stages[way], abs=1e-4)
            else:
                assert found.stage == "not-admitted"
    assert seen >= {None, "not-admitted", "not-confirmed", "fired"}
    assert "capped" in seen or admission == "share"


@pytest.fixture
def rivals(tmp_path):
    """One intent, which its own way leads until `other` takes the same words."""
    write_way(tmp_path, "commits", "Git commit history", "amend rebase")
    write_way(tmp_path, "other", "Baking bread", "flour oven")
    write_probes(tmp_path / INTENTS, [(SQUASH, "commits", 1)])
    commit_all(tmp_path)
    return tmp_path


def test_a_toy_matcher_shows_a_rivals_flip_in_edit_and_the_gate(rivals, cli, monkeypatch):
    monkeypatch.setitem(MATCHERS, "best", BestOnly())
    monkeypatch.setenv("ALIAS_TUI_MATCHER", "best")
    assert cli(rivals, "gate", "--record").code == 0
    edit = ("edit", "other", "--description", SQUASH, "--vocabulary", "")
    assert cli(rivals, *edit, "--matcher", "single", "--json").json["rivals"] == []
    assert "stops firing (by a rival)" in cli(rivals, *edit).out
    found = cli(rivals, *edit, "--write", "--json").json
    (flip,) = found["rivals"]
    assert (flip["way"], flip["prompt"], flip["fires"]) == ("commits", SQUASH, False)
    assert (found["gained"], found["verdict"]) == ([SQUASH], "worse")
    gate = cli(rivals, "gate", "--against", "HEAD", "--json").json
    assert gate["comparison"]["rivals"] == [flip] and gate["matcher"] == "best"
    assert "By competition" in cli(rivals, "gate", "--against", "HEAD").out
    assert "commits" in failures(cli, rivals)["way_recall"]["message"]


def test_under_chunked_a_rival_takes_the_share(rivals, cli):
    write_way(rivals, "commits", "Version control", "squash", body=f"Always {SQUASH}.")
    write_probes(rivals / INTENTS, [(f"{SQUASH}. look at the git log after.", "commits", 1)])
    write_way(rivals, "third", "Look at the git log", "after", body="")
    found = cli(rivals, "edit", "other", "--description", SQUASH, "--vocabulary", "", "--json").json
    assert [(flip["way"], flip["cause"]) for flip in found["rivals"]] == [("commits", "rival")]
    assert found["flips"]["rival"]["intents_stop"] == 1


def test_a_body_edited_outside_is_scored_again_and_is_that_ways_own_edit(rivals, cli):
    def score():
        return cli(rivals, "score", SQUASH, "--json").json["ways"][0]

    before, path = score(), way_file(rivals, "commits")
    write(path, path.read_text() + "Knead the dough and leave it to rise overnight.\n")
    after = score()
    assert after["cosine"] == before["cosine"] and after["score"] < before["score"] - 0.05
    between = f"--calibration=10,{-5 * (after['score'] + before['score'])}"
    flips = cli(rivals, "summary", "--against", "HEAD", between, "--json").json["flips"]
    assert flips["edit"]["intents_stop"] == 1
