"""alias-tui panel: the interface of the engine's fire-panel.py."""

from argparse import Namespace
from dataclasses import replace

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import print_json, print_table, say
from alias_tui.cli.scoring import scores_of, without_evidence
from alias_tui.curation.labelling import checked_prompt
from alias_tui.errors import UserError
from alias_tui.scoring.scores import Scores

_WAYS_NAMED = 4


def run(arguments: Namespace) -> int:
    workspace = without_evidence(sound_workspace(arguments))
    buckets = dict(workspace.panel.buckets) if arguments.panel or not arguments.prompt else {}
    if arguments.prompt:
        buckets["adhoc"] = (*buckets.get("adhoc", ()), *map(checked_prompt, arguments.prompt))
    if not buckets:
        raise UserError(
            f'There is no panel. Write {workspace.layout.panel} as {{"buckets": {{"off_topic": '
            '["a prompt"]}}, or pass --panel FILE or --prompt P.'
        )
    scores = scores_of(
        arguments, replace(workspace, panel=replace(workspace.panel, buckets=buckets))
    )
    if arguments.json:
        curve = scores.curve
        print_json(
            {
                "calibration": {"a": curve.a, "b": curve.b, "cos_bar_tau_s": curve.bar},
                "total_ways": len(scores.aliases),
                "results": {
                    name: [_result(scores, prompt, arguments.top) for prompt in prompts]
                    for name, prompts in buckets.items()
                },
            }
        )
    else:
        _print(scores, _WAYS_NAMED if arguments.top is None else arguments.top)
    return 0


def _result(scores: Scores, prompt: str, top: int | None) -> dict[str, object]:
    fired = scores.fired_by(prompt)
    ways = [[way, cosine, scores.curve.probability(cosine)] for way, cosine in fired[:top]]
    return {"prompt": prompt, "count": len(fired), "ways": ways}


def _print(scores: Scores, top: int) -> None:
    say(f"{len(scores.aliases)} ways; {scores.curve}. ≈ marks a close call.")
    for name, breadth in scores.breadths().items():
        say()
        figures = f"mean {breadth.mean:.1f}, max {breadth.max}" if breadth.counts else "n/a"
        say(f"{name}: {figures}, n {len(breadth.counts)}", "bold")
        rows: list[tuple[int | str, str | tuple[str, str]]] = []
        for prompt in scores.workspace.panel.buckets[name]:
            fired = scores.fired_by(prompt)
            rows.append((f"{len(fired):4}", prompt))
            for way, cosine in fired[:top]:
                mark = "≈" if scores.curve.is_close(cosine) else " "
                rows.append(("", (f"  {cosine:.3f}{mark} {way}", "dim")))
            if top and len(fired) > top:
                rows.append(("", (f"  and {len(fired) - top} more", "dim")))
        print_table(("", ""), rows)
