"""alias-tui panel: the interface of the engine's fire-panel.py."""

from argparse import Namespace
from dataclasses import replace

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import note, print_json, print_table, say
from alias_tui.cli.scoring import scores_of
from alias_tui.evaluation.scores import Scores
from alias_tui.evaluation.starter import STARTER_PANEL
from alias_tui.errors import UserError
from alias_tui.storage.panel import add_to_panel
from alias_tui.storage.prompts import Prompt, checked_prompt

_WAYS_NAMED = 4


def run(arguments: Namespace) -> int:
    if arguments.write and not arguments.starter:
        raise UserError("--write goes with --starter.")
    workspace = sound_workspace(arguments, may_create_files=arguments.starter).for_the_fit(
        with_panel=True
    )
    buckets = dict(workspace.panel.buckets) if arguments.panel or not arguments.prompt else {}
    if arguments.prompt:
        adhoc = (checked_prompt(text).text for text in arguments.prompt)
        buckets["adhoc"] = (*buckets.get("adhoc", ()), *adhoc)
    for name, prompts in STARTER_PANEL.items() if arguments.starter else ():
        buckets[name] = tuple(dict.fromkeys((*buckets.get(name, ()), *prompts)))
    if not buckets:
        raise UserError(
            f'There is no panel. Write {workspace.layout.panel} as {{"buckets": {{"off_topic": '
            '["a prompt"]}}, or pass --starter, --panel FILE or --prompt P.'
        )
    scores = scores_of(
        arguments, replace(workspace, panel=replace(workspace.panel, buckets=buckets))
    )
    if arguments.write:
        add_to_panel(workspace.layout.panel, STARTER_PANEL)
    if arguments.json:
        curve = scores.curve
        print_json(
            {
                "calibration": {"a": curve.a, "b": curve.b, "cos_bar_tau_s": curve.bar},
                "total_ways": len(scores.competitors),
                "results": {
                    name: [_result(scores, prompt, arguments.top) for prompt in prompts]
                    for name, prompts in buckets.items()
                },
            }
        )
    else:
        _print(scores, _WAYS_NAMED if arguments.top is None else arguments.top)
    if arguments.starter:
        path = workspace.layout.panel
        note(f"Saved {path}." if arguments.write else f"A preview: add --write to save {path}.")
    return 0


def _result(scores: Scores, prompt: str, top: int | None) -> dict[str, object]:
    fired = sorted(scores.fired_by(Prompt(prompt)), key=lambda reading: -reading.score)
    ways = [[its.way, its.score, its.probability] for its in fired[:top]]
    return {"prompt": prompt, "count": len(fired), "ways": ways}


def _print(scores: Scores, top: int) -> None:
    say(f"{len(scores.competitors)} ways; {scores.curve}. ≈ marks a close call.")
    for name, breadth in scores.breadths().items():
        say()
        figures = f"mean {breadth.mean:.1f}, max {breadth.max}" if breadth.counts else "n/a"
        say(f"{name}: {figures}, n {len(breadth.counts)}", "bold")
        rows: list[tuple[int | str, str | tuple[str, str]]] = []
        for prompt in scores.workspace.panel.buckets[name]:
            fired = scores.fired_by(Prompt(prompt))
            rows.append((f"{len(fired):4}", prompt))
            for reading in fired[:top]:
                mark = "≈" if reading.is_close else " "
                rows.append(("", (f"  {reading.figure:.3f}{mark} {reading.way}", "dim")))
            if top and len(fired) > top:
                rows.append(("", (f"  and {len(fired) - top} more", "dim")))
        print_table(("", ""), rows)
