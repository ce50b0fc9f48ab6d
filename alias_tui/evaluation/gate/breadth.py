"""No bucket fires more ways than it may, or materially more than it did."""

from collections.abc import Iterator

from alias_tui.evaluation.gate.check import Check, Finding, status_of
from alias_tui.evaluation.scores import Breadth, Scores
from alias_tui.storage.baseline import Baseline
from alias_tui.storage.prompts import Prompt
from alias_tui.text import counted, moved

_ROUNDING = 1e-9


def check_ceilings(scores: Scores) -> Iterator[Check]:
    """The buckets with a `max`, which needs no baseline. By default that is off_topic."""
    panel = scores.workspace.panel
    if not panel.buckets.get("off_topic"):
        yield Check(
            "off_topic", None, "skip", "n/a", "max 0", "The panel has no off_topic prompts."
        )
    for name, prompts in panel.buckets.items():
        most = panel.expectations.rule(name).max
        if most is None or not prompts:
            continue
        fired = {prompt: scores.fired_by(prompt) for prompt in map(Prompt, prompts)}
        over = {prompt: ways for prompt, ways in fired.items() if len(ways) > most}
        findings = tuple(
            Finding(f"fires, at {reading.figure:.3f},", reading.way, prompt)
            for prompt, readings in over.items()
            for reading in readings
        )
        what = f"more than {most:g} ways" if most else "a way"
        message = f"No {name} prompt fires {what}."
        if over:
            message = f"{len(over)} of {len(fired)} {name} prompts fire {what}: {findings[0]}."
        figure = f"max {max(map(len, fired.values()))}, n {len(fired)}"
        check, subject = ("off_topic", None) if name == "off_topic" else ("ceiling", name)
        yield Check(check, subject, status_of(over), figure, f"max {most:g}", message, findings)


def check_rises(scores: Scores, baseline: Baseline | None) -> Iterator[Check]:
    panel = scores.workspace.panel
    for name, prompts in panel.buckets.items():
        rule = panel.expectations.rule(name)
        if rule.max == 0 or not prompts:
            continue
        limit = f"mean +{rule.mean_rise:g}, max +{rule.max_rise:g}"
        recorded = baseline.buckets.get(name, {}) if baseline else {}
        now = {prompt: [its.way for its in scores.fired_by(Prompt(prompt))] for prompt in prompts}
        common = [prompt for prompt in now if prompt in recorded]
        if not common:
            breadth = Breadth(tuple(map(len, now.values())))
            figure = f"mean {breadth.mean:.1f}, max {breadth.max}, n {len(now)}"
            message = f"No baseline holds these {name} prompts."
            yield Check("breadth", name, "skip", figure, limit, message)
            continue
        old, new = (Breadth(tuple(len(side[p]) for p in common)) for side in (recorded, now))
        has_risen = (
            new.mean - old.mean > rule.mean_rise + _ROUNDING or new.max - old.max > rule.max_rise
        )
        findings = tuple(
            Finding(verb, way, Prompt(prompt))
            for verb, one, other in (
                ("starts firing", now, recorded),
                ("stops firing", recorded, now),
            )
            for prompt in common
            for way in one[prompt]
            if way not in other[prompt]
        )
        figures = f"mean {moved(old.mean, new.mean, '.1f')}, max {moved(old.max, new.max)}"
        message = f"The breadth of {name} has not risen materially."
        if has_risen:
            message = (
                f"The breadth of {name} rose: {figures}, over {counted(len(common), 'prompt')}."
            )
        figure = f"{figures}, n {len(common)}"
        yield Check("breadth", name, status_of(has_risen), figure, limit, message, findings)
