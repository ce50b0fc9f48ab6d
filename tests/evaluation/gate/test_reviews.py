"""The gate's checks on reviews, which a baseline can judge without holding any of their text."""

import pytest

from tests.evaluation.gate.judged import check_named, failures_of
from tests.files import BASELINE, commit_all, rows_of, write_rows, write_settings, write_way
from tests.projects import applied, fake_project

REVIEWS = "reviews/reviews.jsonl"


def review(text, *wanted, lane="command"):
    return {"lane": lane, "text": text, "wanted": list(wanted)}


@pytest.fixture
def root(tmp_path):
    """Make a workspace in which 10 reviews want `bread`, and 12 want nothing."""
    write_way(tmp_path, "bread", "bake loaf", "flour")
    write_way(tmp_path, "wool", "knit scarf", "yarn")
    wanting = [review(f"{'bake' if n < 7 else 'flour'} secret{n}", "bread") for n in range(10)]
    idle = [review(f"{'stir' if n < 5 else 'pour'} secret{n}") for n in range(12)]
    write_rows(tmp_path / REVIEWS, wanting + idle)
    project = fake_project(tmp_path)
    project.apply(project.record_baseline()[1])
    commit_all(tmp_path)
    return tmp_path


@pytest.fixture(params=[None, "HEAD"], ids=["baseline", "revision"])
def against(request):
    return request.param


@pytest.mark.parametrize(("word", "count", "status"), [("stir", 5, "pass"), ("pour", 7, "fail")])
@pytest.mark.parametrize("by", ["alias", "regex"])
def test_misfires_fail_once_they_rise_past_the_limit(root, against, by, word, count, status):
    if by == "alias":
        write_way(root, "wool", "knit scarf", f"yarn {word} {word}")
    else:
        write_way(root, "wool", "knit scarf", "yarn", f"commands: ^{word}\n")
    check = check_named(fake_project(root).gate(against), "misfires")
    assert check.status == status and check.figure.startswith(f"0→{count} ")
    assert list(map(str, check.findings)) == [f"wool: misfires +{count}"]


def test_a_fall_in_wanted_fires_fails(root, against):
    write_way(root, "bread", "bake loaf", "oven")
    assert "10→7 of 10 fire" in failures_of(fake_project(root).gate(against))["wanted"]


def test_no_report_or_baseline_holds_the_text_of_a_review(root, against):
    write_way(root, "bread", "bake loaf", "pour")
    report = fake_project(root).gate(against)
    assert failures_of(report).keys() >= {"misfires", "wanted"}
    said = [(check.message, check.findings) for check in report.result.checks]
    lines = report.outcome.lines() if against else []
    assert "secret" not in f"{said} {report.notes} {lines} {(root / BASELINE).read_text()}"


def test_deleting_shared_reviews_fails_until_it_is_accepted(root, against):
    write_rows(root / REVIEWS, rows_of(root / REVIEWS)[:-7])
    project = fake_project(root)
    assert "Deleted: 7 shared reviews" in failures_of(project.gate(against))["coverage"]
    project = applied(project, project.accept_removals("They were wrong.", against))
    assert project.gate(against).result.passed


@pytest.mark.parametrize("key", ["wanted", "acceptable"])
def test_rewriting_shared_reviews_excuses_no_new_misfire(root, key):
    write_way(root, "wool", "knit scarf", "yarn pour pour")
    rows = rows_of(root / REVIEWS)
    write_rows(root / REVIEWS, [r | {key: ["wool"]} if "pour" in r["text"] else r for r in rows])
    report = fake_project(root).gate("HEAD")
    assert "misfires" in failures_of(report) and report.outcome.net <= 0


def test_a_parent_boost_that_fires_on_everything_fails_although_net_ignores_it(root):
    write_way(root, "bread/rye", "dark grain", "caraway")
    commit_all(root)
    write_settings(root, "parent_threshold_multiplier: 0\nparent_boost_floor: 0\n")
    report = fake_project(root).gate("HEAD")
    assert "bread/rye: misfires +10" in failures_of(report)["misfires"]
    assert (report.outcome.net, report.outcome.verdict) == (0, "worse")


def test_reviews_that_are_added_fail_nothing(root, against):
    added = [review(f"knit secret{n}", "bread", lane="prompt") for n in range(20)]
    write_rows(root / REVIEWS, rows_of(root / REVIEWS) + added)
    project = fake_project(root)
    assert project.scores.totals.misfires == 20 and project.gate(against).result.passed
