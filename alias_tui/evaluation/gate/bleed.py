"""Total bleed has not risen materially, whether by the aliases or by the bar."""

from collections import Counter

from alias_tui.evaluation.bleed import acceptances, sources_of
from alias_tui.evaluation.gate.check import Check, Finding, status_of
from alias_tui.evaluation.gate.snapshot import fires_by_prompt, recorded_curve
from alias_tui.evaluation.scores import Scores
from alias_tui.storage.baseline import Baseline, Fires
from alias_tui.evaluation.roles import Role
from alias_tui.text import counted, moved

_Bleeds = set[tuple[int, str]]  # A prompt's place, and the way that it fires.


def check_bleed(scores: Scores, baseline: Baseline | None) -> Check:
    limits = scores.workspace.panel.expectations
    limit = f"+{limits.bleed_rise * 100:g}% and +{limits.bleed_rise_count:g}"
    recorded = baseline.prompts if baseline else {}
    common = {at: key for at, p in enumerate(scores.index.prompts) if (key := str(p)) in recorded}
    if baseline is None or not common:
        message = "The baseline holds none of the prompts." if baseline else "There is no baseline."
        if baseline and baseline.version == 1:
            message = "A version 1 baseline does not hold the bleed."
        return Check("bleed", None, "skip", str(scores.total().bleed), limit, message)
    was = _bleeds(scores, recorded, common)
    now = _bleeds(scores, fires_by_prompt(scores), common)
    rise = len(now) - len(was)
    has_risen = rise > limits.bleed_rise * len(was) and rise > limits.bleed_rise_count
    figure = f"{moved(len(was), len(now))}, n {len(common)}"
    if not has_risen:
        return Check("bleed", None, "pass", figure, limit, "Bleed has not risen materially.")
    # A recorded curve is rounded, which alone must not put any of the blame on the bar.
    curve = recorded_curve(baseline)
    has_moved = abs(curve.bar - scores.bar) > 2e-4
    unmoved = (
        _bleeds(scores, fires_by_prompt(scores.with_curve(curve)), common) if has_moved else now
    )
    parts = {
        "the aliases": len(unmoved) - len(was),
        f"the bar ({moved(curve.bar, scores.bar, '.3f')})": len(now) - len(unmoved),
    }
    causes = ", ".join(
        f"{parts[n]:+} by {n}" for n in sorted(parts, key=lambda n: -parts[n]) if parts[n]
    )
    message = f"Bleed rose {len(was)}→{len(now)} on {counted(len(common), 'prompt')}: {causes}."
    net = Counter(way for _, way in now) - Counter(way for _, way in was)
    findings = [Finding(f"{way}: bleed {more:+}", way) for way, more in net.most_common()]
    prompts = scores.index.prompts
    findings += [Finding("starts firing", way, prompts[place]) for place, way in sorted(now - was)]
    return Check("bleed", None, status_of(has_risen), figure, limit, message, tuple(findings))


def _bleeds(scores: Scores, fires: dict[str, Fires], common: dict[int, str]) -> _Bleeds:
    """By today's labels, so that labelling by itself changes neither side."""
    index, accepted, found = scores.index, acceptances(scores.workspace), set()
    for place, key in common.items():
        for way in (*fires[key].bleed, *fires[key].other):
            if way in index.position:
                role = Role(index.roles[index.position[way], place])
            else:
                role = Role.STRAY if way in fires[key].bleed else Role.OTHER
            sources = sources_of(index, place, way, role) if accepted and role.is_bleed else [""]
            if role.is_bleed and not all((source, way) in accepted for source in sources):
                found.add((place, way))
    return found
