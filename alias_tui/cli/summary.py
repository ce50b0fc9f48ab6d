"""alias-tui summary"""

from argparse import Namespace

from alias_tui.cli.output import Cell, print_heading, print_json, print_outcome, print_table, say
from alias_tui.cli.revision import scores_at
from alias_tui.cli.scoring import curve_json, scores_of
from alias_tui.evaluation.coverage import ENOUGH_INTENTS, firing_with_reply, untested
from alias_tui.evaluation.outcome import Outcome, totals_text
from alias_tui.evaluation.scores import Scores
from alias_tui.text import counted, listed, share

_WAYS_SHOWN = 15


def run(arguments: Namespace) -> int:
    scores, outcome = scores_of(arguments), None
    if arguments.against is not None:
        outcome = Outcome(scores_at(scores, arguments.against), scores)
    ways = sorted(scores.competitors, key=lambda way: -scores.tally(way).faults)
    with_reply = firing_with_reply(scores, ways) if arguments.with_reply else None
    if not arguments.json:
        limit = _WAYS_SHOWN if arguments.limit is None else arguments.limit
        _print(scores, outcome, ways, with_reply, limit)
        return 0
    rows = (
        {
            "id": way,
            **scores.tally(way).as_json(),
            "firing_with_reply": with_reply and with_reply[way],
        }
        for way in ways[: arguments.limit]
    )
    print_json(
        {
            **(outcome.as_json() if outcome else {"totals": scores.total().as_json()}),
            "matcher": scores.scorer.matcher.id,
            "calibration": curve_json(scores.curve),
            "ways": list(rows),
            "untested": untested(scores),
            "ineligible": [{"id": way, "reason": why} for way, why in scores.ineligible.items()],
        }
    )
    return 0


def _print(
    scores: Scores,
    outcome: Outcome | None,
    ways: list[str],
    with_reply: dict[str, int] | None,
    limit: int,
) -> None:
    total = scores.total()
    if outcome:
        print_outcome(outcome)
        for title, found in zip(("Gained most", "Lost most"), outcome.most_changed(5), strict=True):
            if found:
                print_heading(title)
                print_table(("", ""), ((way, str(outcome.changes.by_way[way])) for way in found))
    else:
        say(f"{counted(len(ways), 'way')}: {totals_text(total, total)}", "bold")
    if with_reply is not None:
        say(
            f"After a neutral reply, {share(sum(with_reply.values()), total.intents)} intents fire."
        )

    def row(way: str) -> tuple[Cell, ...]:
        tally = scores.tally(way)
        counts = (tally.firing, tally.first, *([with_reply[way]] if with_reply else []))
        return way, tally.bleed, *(share(count, tally.intents) for count in counts)

    print_heading(f"Worst first (matcher {scores.scorer.matcher.id}, bar {scores.bar:.3f})")
    headers = ("way", ">bleed", ">firing", ">first", *([">with a reply"] if with_reply else []))
    print_table(headers, map(row, ways[:limit]))
    if len(ways) > limit:
        say(f"and {len(ways) - limit} more: raise --limit to see them", "dim")
    if few := untested(scores):
        print_heading(f"Untested, with fewer than {ENOUGH_INTENTS} intents")
        say(listed(few, _WAYS_SHOWN))
        say("Add some: alias-tui label WAY 1 --from FILE --as-evidence", "dim")
    if scores.ineligible:
        print_heading("Never fire here, and not in the totals")
        print_table(("", ""), scores.ineligible.items())
