"""Text from conversations, and every vector made from it, stays in the private folder."""

import stat
from dataclasses import replace

import pytest

from alias_tui.embedding.cache import VectorCache
from alias_tui.errors import UserError
from alias_tui.model.review import Review
from alias_tui.model.turn import Turn
from alias_tui.project.reviewing import forget_private_data, private_data
from alias_tui.storage import places
from tests.evaluation.traffic.made import BRANCHING, replay_of, without_word, write_ways
from tests.files import PROBES, contents, rows_of, write_probes
from tests.projects import applied, fake_project

PRIVATE_WORD = "zebrafish"
TEXTS = [
    f"$ git branch {PRIVATE_WORD}",
    f"checkout the {PRIVATE_WORD} branch",
    f"Please checkout {PRIVATE_WORD} git branch. Then run the flaky {PRIVATE_WORD} unit tests.",
]
WITH_SECRET = "export DB_PASSWORD=" + "hunter2hunter2"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("ALIAS_TUI_CACHE", str(tmp_path / "cache"))
    root = write_ways(tmp_path / "workspace")
    probes = [("name a branch", BRANCHING, 1), ("bake some bread", BRANCHING, 0)]
    write_probes(root / PROBES, probes)
    return fake_project(root, bar=0.2)


@pytest.fixture
def busy(project, tmp_path):
    """Use every part of the product that touches private text, and leave a draft on disk."""
    replay = replay_of(project, tmp_path / "talks", TEXTS)
    project.blamed(BRANCHING, project.fire_groups(replay, BRANCHING))
    project.word_drop(replay, BRANCHING, 0)
    cards = project.next_reviews(replay, 5)
    reviews = [card.review.with_judgement(BRANCHING, "wanted") for card in cards]
    project = applied(project, project.store_reviews([r.with_the_rest_wrong() for r in reviews]))
    project.evidence_for(BRANCHING)
    project = applied(project, project.record_baseline()[1])
    split = project.split_way(BRANCHING, "git/switch", "switching", ["checkout"])
    drafted = without_word(project.with_draft(split.draft), BRANCHING, "branch")
    store = drafted.draft_store()
    store.keep(drafted.draft.stored())
    yield drafted
    store.close()


def test_no_file_outside_the_private_folder_holds_private_text(busy, tmp_path):
    def holders():
        folders = (busy.layout.root, places.cache_dir(), places.state_dir())
        return {
            folder / name
            for folder in folders
            for name, content in contents(folder).items()
            if PRIVATE_WORD.encode() in content
        }

    assert holders() == {busy.layout.private_reviews}
    applied(busy, busy.save())
    assert holders() == {busy.layout.private_reviews}
    assert busy.layout.private_reviews.is_relative_to(places.private_dir())


def test_the_shareable_cache_has_no_vector_of_private_text(busy):
    embedder = busy.scorer.embedder
    private_texts = {text for text in embedder.encoder.seen if PRIVATE_WORD in text}
    shareable, private = (
        VectorCache(embedder.model.cache_key(), is_private=is_private)
        for is_private in (False, True)
    )
    assert not shareable.read(private_texts) and shareable.read(["name a branch"])
    assert private.read(private_texts).keys() == private_texts != set()


def test_a_gate_report_and_a_diff_of_a_save_quote_no_review(busy):
    report = busy.gate()
    assert not report.result.passed
    assert PRIVATE_WORD not in repr(report.result.checks) + repr(report.notes)
    assert PRIVATE_WORD not in busy.save().plan.diff()


def test_only_the_owner_can_read_private_data(busy):
    paths = [places.private_dir(), *places.private_dir().rglob("*")]
    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in paths}
    assert modes == {(True, 0o700), (False, 0o600)}


def test_forgetting_removes_reviews_vectors_and_the_record_of_the_replay(busy):
    listed = private_data()
    assert {path.suffix for path in listed} >= {".jsonl", ".json", ".sqlite"}
    assert forget_private_data() == listed
    reopened = fake_project(busy.layout.root)
    assert not places.private_dir().exists()
    assert reopened.workspace.reviews == () and reopened.last_replayed() is None


def test_sharing_shows_what_it_will_write_and_withholds_what_may_be_a_secret(project):
    plain = Review(Turn("checkout a branch"), wanted=(BRANCHING,))
    with_secrets = [
        Review(Turn(WITH_SECRET, lane="command")),
        Review(Turn("thanks", f"I ran {WITH_SECRET}")),
        Review(Turn("hello"), extra={"note": WITH_SECRET}),
    ]
    project = applied(project, project.store_reviews([plain, *with_secrets]))
    proposal = project.share_reviews()
    assert [review.turn for review in proposal.shared] == [plain.turn]
    assert proposal.withheld == [(review, ["Secret Keyword"]) for review in with_secrets]
    assert plain.turn.text in proposal.change.plan.diff()
    assert not project.layout.shared_reviews.exists()

    shared = applied(project, proposal.change)
    assert [row.get("text") for row in rows_of(shared.layout.shared_reviews)[1:]] == [
        plain.turn.text
    ]
    assert len(shared.workspace.reviews) == 4 and shared.share_reviews().shared == []
    forget_private_data()
    assert [review.turn for review in shared.reloaded().workspace.reviews] == [plain.turn]


def test_a_shared_review_stays_shared_when_changed_unless_that_brings_a_secret(project):
    review = Review(Turn("checkout a branch"))
    project = applied(project, project.store_reviews([review]))
    project = applied(project, project.share_reviews().change)
    project = applied(project, project.store_reviews([replace(review, wanted=(BRANCHING,))]))
    assert rows_of(project.layout.shared_reviews)[1]["wanted"] == [BRANCHING]
    project = applied(project, project.store_reviews([replace(review, extra={"n": WITH_SECRET})]))
    assert WITH_SECRET not in project.layout.shared_reviews.read_text()


def test_a_named_file_of_reviews_cannot_be_shared(project, tmp_path):
    with pytest.raises(UserError, match="Only stored reviews"):
        fake_project(project.layout.root, reviews=tmp_path / "mine.jsonl").share_reviews()
