"""alias-tui compare"""

from argparse import Namespace
from pathlib import Path

from alias_tui.cli.list_ways import problem_json
from alias_tui.cli.loading import note_problems, sound_workspace
from alias_tui.cli.output import VERDICT_STYLES, Cell, print_json, print_table, say
from alias_tui.cli.piped import STDIN, read_stdin
from alias_tui.cli.scoring import note_if_ineligible, scores_of
from alias_tui.evaluation.outcome import Outcome, totals_text
from alias_tui.errors import UserError
from alias_tui.storage.alias import FIELDS, Alias
from alias_tui.storage.candidates import parse_candidates
from alias_tui.storage.reading import read_text


def run(arguments: Namespace) -> int:
    workspace = sound_workspace(arguments)
    way, is_piped = workspace.way(arguments.way), arguments.file == Path("-")
    text, path = (read_stdin(), STDIN) if is_piped else (read_text(arguments.file), arguments.file)
    aliases, problems = parse_candidates(text, path, way.alias)
    note_problems(problems)
    if not aliases:
        raise UserError(
            f'{path} has no candidate. Each line is {{"description": "…", "vocabulary": "…"}}.'
        )
    scores = scores_of(arguments, workspace)
    note_if_ineligible(scores, way.id)
    scores.embedder.prepare([alias.text for alias in aliases.values()])
    ranked = []
    for line, alias in aliases.items():
        # Only its figures are kept, as a thousand scorings would fill the memory.
        outcome = Outcome(scores, scores.with_aliases({way.id: alias}))
        report = outcome.as_json() if arguments.json else {}
        ranked.append((outcome.rank, line, report, _row(line, alias, way.alias, outcome)))
    ranked.sort(key=lambda found: found[:2])
    if arguments.json:
        candidates = [{"line": line, **vars(aliases[line]), **its} for _, line, its, _ in ranked]
        listed = list(map(problem_json, problems))
        print_json({"way": way.id, "candidates": candidates, "problems": listed})
    else:
        say(f"Now: {totals_text(scores.total(), scores.total())}", "bold")
        headers = (">line", "verdict", ">firing", ">bleed", ">at same recall", "alias")
        print_table(headers, (row for *_, row in ranked))
    return 0


def _row(line: int, alias: Alias, base: Alias, outcome: Outcome) -> tuple[Cell, ...]:
    was, now = outcome.before.total(), outcome.after.total()
    changes = (
        now.firing - was.firing,
        now.bleed - was.bleed,
        outcome.bleed_at_same_recall - was.bleed,
    )
    changed = " | ".join(alias[field] for field in FIELDS if alias[field] != base[field])
    verdict = outcome.verdict, VERDICT_STYLES.get(outcome.verdict, "")
    return line, verdict, *(f"{change:+}" for change in changes), changed or "as it is"
