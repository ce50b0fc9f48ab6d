"""A baseline of the scores as they are."""

from alias_tui.evaluation.scores import Scores
from alias_tui.storage.baseline import VERSION, Baseline, Fires, WayRecord
from alias_tui.storage.prompts import Prompt
from alias_tui.evaluation.curve import Curve
from alias_tui.evaluation.roles import Role


def snapshot(scores: Scores) -> Baseline:
    ways, matcher = {}, scores.scorer.matcher
    for way in scores.competitors:
        fires = scores.fires(way)
        record = ways[way] = WayRecord(len(scores.aliases[way].text.split()), [], [])
        for place in sorted(
            scores.rows(way, Role.INTENT).tolist(), key=scores.index.prompts.__getitem__
        ):
            (record.firing if fires[place] else record.missed).append(
                str(scores.index.prompts[place])
            )
    buckets = {
        bucket: {text: sorted(its.way for its in scores.fired_by(Prompt(text))) for text in texts}
        for bucket, texts in scores.workspace.panel.buckets.items()
    }
    return Baseline(
        model=scores.embedder.model.short_name,
        a=scores.curve.a,
        b=scores.curve.b,
        buckets=buckets,
        ways=ways,
        version=VERSION,
        matcher=matcher.id,
        settings=matcher.recorded_settings(scores.workspace),
        prompts=fires_by_prompt(scores),
    )


def fires_by_prompt(scores: Scores) -> dict[str, Fires]:
    found, ways = [Fires([], []) for _ in scores.index.prompts], list(scores.aliases)
    positions, places = scores.matches.fires.cells()
    bleeds = scores.index.confirmed.at(positions, places) | scores.index.strays.at(
        positions, places
    )
    for position, place, is_bleed in zip(
        positions.tolist(), places.tolist(), bleeds.tolist(), strict=True
    ):
        (found[place].bleed if is_bleed else found[place].other).append(ways[position])
    return dict(zip(map(str, scores.index.prompts), found, strict=True))


def recorded_curve(baseline: Baseline) -> Curve:
    firing_at = baseline.settings.get("semantic_fire_probability")
    return Curve(
        baseline.a, baseline.b, "given", firing_at if isinstance(firing_at, float) else 0.5
    )
