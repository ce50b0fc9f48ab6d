"""Ways that compete, held against a plain reading of the engine's rules."""

import itertools
import math

import pytest
from pytest import approx

from alias_tui.matching.sections import sections_of
from alias_tui.matching.surface import surface_of
from alias_tui.model.turn import Turn
from tests.files import INTENTS, replace_in, rows_of, way_file, write_settings, write_way
from tests.projects import real_project

SQUASH = "squash my last three git commits"


class PlainEngine:
    """Follows the rules for one way and one text at a time."""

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
        """Give each admitted way's stage, peak, share and confirm."""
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
        stages = {}
        for rank, way in enumerate(sorted(admitted, key=peaks.get, reverse=True)):
            chunk = chunks[[row[way] for row in table].index(peaks[way])]
            sections = self.sections(way, chunk)[1 if blends else 0 :]
            confirm = None if rank >= 6 else sections[0] if sections else self.alias(way, chunk)
            stage = "capped" if rank >= 6 else "fired" if confirm >= 0.35 else "not-confirmed"
            stages[way] = (stage, peaks[way], shares[way], confirm)
        return stages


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
        *(Turn(". ".join(group)) for group in groups),
        Turn(f"OK. {SQUASH}"),
        Turn("ci"),
    ]
    scores = real_project(sample).scores
    matches, plain, seen = scores.match(prompts), PlainEngine(scores, admission, rank), set()
    for column, surface in enumerate(map(surface_of, prompts)):
        stages = plain.stages(surface.chunks) if len(surface.chunks) > 1 else None
        for way in scores.competitors:
            reading = matches.reading(way, column)
            seen.add(reading.stage)
            assert reading.score == approx(plain.score(way, surface), abs=1e-5)
            if stages is None:
                assert (reading.stage, reading.fires) == (None, reading.probability >= 0.5)
                continue
            assert reading.fires == (reading.stage == "fired")
            assert reading.fires == all(hurdle.margin >= 0 for hurdle in reading.hurdles)
            if way in stages:
                figures = (reading.stage, reading.peak, reading.share, reading.confirm)
                assert figures == approx(stages[way], abs=1e-4)
            else:
                assert reading.stage == "not-admitted"
    assert seen >= {None, "not-admitted", "not-confirmed", "fired"}
    assert "capped" in seen or admission == "share"
