"""A margin's sign says whether the real matcher fires."""

import itertools

import numpy as np
import pytest

from alias_tui.evaluation.roles import Role
from alias_tui.matching.margins import WayMargins
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias
from tests.files import ERRORS, write_settings
from tests.projects import real_project


@pytest.mark.parametrize("settings", ["", "admission: chunk_top\n"])
def test_margins_agree_with_the_matcher_on_an_edited_alias(sample, settings):
    write_settings(sample, settings)
    scores = real_project(sample).scores
    turns = [*scores.probes.table.turns, *scores.after_reply.table.turns]
    intents = scores.probes.table.turns_of(ERRORS, Role.INTENT)
    turns += [Turn(f"{one.text}. {other.text}.") for one, other in itertools.pairwise(intents)]
    turns += [Turn("grep -r except src", lane="command"), Turn("ls", lane="command")]
    matches = scores.match(turns, with_every_score=False)
    alias = Alias("handling errors and failing tests", "exception retry logging debug")
    margins = WayMargins(matches, ERRORS, np.arange(len(turns)))
    predicted = np.zeros(len(turns), bool)
    predicted[margins.turn_indices] = margins.of(scores.embedder.embed([alias.text]))[0] >= 0
    fires = matches.with_aliases({ERRORS: alias}).fires.of_way(scores.corpus.index_of[ERRORS])
    assert fires[matches.prepared.contested].sum() >= 3 and fires.sum() >= 15
    assert predicted.tolist() == fires.tolist()
