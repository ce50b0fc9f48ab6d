"""`alias-tui replay` says what fires in an author's real conversations.

Only the flags that ask for turns quote them.
"""

from argparse import Namespace
from collections import Counter

from msgspec import Struct, to_builtins

from alias_tui.cli.changes import print_outcome
from alias_tui.cli.json_forms import brief_fire_group_json, fire_group_json
from alias_tui.cli.opening import open_project, print_score_notes
from alias_tui.cli.output import (
    Cell,
    Json,
    note,
    note_all,
    print_heading,
    print_json,
    print_remainder,
    print_table,
    row_limit,
    say,
)
from alias_tui.cli.traffic import named_source, read_traffic, resumable_progress
from alias_tui.cli.wording import print_fire_groups, short_turn
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.traffic.comparison import ReplayComparison
from alias_tui.evaluation.traffic.estimates import TrafficEstimate
from alias_tui.evaluation.traffic.replay import Replay, TrafficFlip
from alias_tui.model.review import LoggedTurn
from alias_tui.project.looking import BlamedGroup
from alias_tui.text import counted, moved


class ReplayReport(Struct, frozen=True):
    comparison: ReplayComparison  # Without --against, both sides are the same replay.
    outcome: Outcome | None
    estimate: TrafficEstimate | None
    way: str | None
    groups: list[BlamedGroup]

    @property
    def flips(self) -> list[TrafficFlip]:
        return [flip for flip in self.comparison.flips if self.way in (None, flip.way)]

    @staticmethod
    def totals(replay: Replay) -> Json:
        conversations, ways = replay.conversations, replay.by_way.values()
        return {
            "conversations": len(conversations),
            "prompts": sum(conversation.prompts for conversation in conversations),
            "commands": sum(conversation.commands for conversation in conversations),
            "prompt_fires": sum(way.prompt_fires for way in ways),
            "command_fires": sum(way.command_fires for way in ways),
            "pattern_fires": sum(way.pattern_fires for way in ways),
            "mean_reach": replay.mean_reach,
            "total_ways": len(replay.scores.competitors),
        }


def run(arguments: Namespace) -> int:
    report = _replay(arguments)
    if arguments.json:
        print_json(arguments, _replay_json(arguments, report))
        return 0
    limit = row_limit(arguments)
    if report.outcome:
        print_outcome(report.outcome)
        say()
    _print_totals(report)
    if report.way:
        print_heading(f"The fires of {report.way}, in {counted(len(report.groups), 'group')}")
        print_fire_groups(report.groups[:limit])
        print_remainder(len(report.groups), limit)
    else:
        _print_ways(report, limit)
        _print_conversations(report.comparison, limit)
    if report.outcome:
        _print_flips(report, limit)
    if arguments.turns:
        _print_turns(report.comparison.after, arguments.turns)
    if not (report.way or report.outcome):
        note("`--way WAY` groups one way's fires, and `alias-tui review --next 10` judges some.")
    return 0


def _replay(arguments: Namespace) -> ReplayReport:
    source, project = named_source(arguments), open_project(arguments)
    way = arguments.way and project.workspace.any_way(arguments.way).id
    index, outcome = read_traffic(project, source), None
    with resumable_progress() as progress:
        if arguments.against is None:
            before = after = project.replay(index, progress)
        else:
            before, after, warnings = project.replay_against(index, arguments.against, progress)
            outcome, _ = project.outcome_against(arguments.against)
            note_all(warnings)
    print_score_notes(project, after.scores)
    groups = project.blamed(way, project.fire_groups(after, way)) if way else []
    estimate = project.traffic_estimate() if project.workspace.reviews else None
    return ReplayReport(ReplayComparison(before, after), outcome, estimate, way, groups)


def _print_totals(report: ReplayReport) -> None:
    before, after = report.comparison.before, report.comparison.after
    was, now = report.totals(before), report.totals(after)

    def changed(key: str, spec: str = ",") -> str:
        return moved(was[key], now[key], spec)

    say(
        f"A conversation fires {changed('mean_reach', '.1f')} of {now['total_ways']:,} ways on "
        f"average, over {counted(now['conversations'], 'conversation')}.",
        "bold",
    )
    say(
        f"By their aliases, ways fire {changed('prompt_fires')} times on "
        f"{counted(now['prompts'], 'prompt')} and {changed('command_fires')} times on "
        f"{counted(now['commands'], 'command')}. "
        f"Their regexes fire {changed('pattern_fires')} times."
    )
    if report.estimate and report.estimate.reviews:
        say(str(report.estimate))


def _print_ways(report: ReplayReport, limit: int) -> None:
    fields = ("prompt_fires", "command_fires", "pattern_fires", "conversations")
    rows: list[list[Cell]] = [
        [way, *(moved(getattr(was, field), getattr(now, field), ",") for field in fields)]
        for way, (was, now) in report.comparison.by_way.items()
        if was.fires or was.pattern_fires or now.fires or now.pattern_fires
    ]
    say()
    headers = ("busiest way", ">on prompts", ">on commands", ">by a regex", ">conversations")
    print_table(headers, rows[:limit])
    print_remainder(len(rows), limit)


def _print_conversations(comparison: ReplayComparison, limit: int) -> None:
    pairs = zip(comparison.before.conversations, comparison.after.conversations, strict=True)
    widest_first = sorted(pairs, key=lambda pair: -pair[1].reach)
    say()
    print_table(
        ("conversation", ">prompts", ">commands", ">reach"),
        (
            (now.id, now.prompts, now.commands, moved(was.reach, now.reach))
            for was, now in widest_first[:limit]
        ),
    )
    print_remainder(len(widest_first), limit)


def _print_flips(report: ReplayReport, limit: int) -> None:
    starting = sum(flip.starts for flip in report.flips)
    print_heading(
        f"Fires on real turns: {starting:,} start and {len(report.flips) - starting:,} stop"
    )
    counts = Counter(
        ("starts" if flip.starts else "stops", flip.way, short_turn(flip.logged.turn))
        for flip in report.flips
    )
    rows = ((count, *cells) for cells, count in counts.most_common(limit))
    print_table((">times", "change", "way", "turn"), rows)
    print_remainder(len(counts), limit)


def _print_turns(replay: Replay, count: int) -> None:
    rows = []
    for logged_index, logged in enumerate(replay.index.logged[:count]):
        semantic, injected = replay.fired_on(logged_index)
        by_other_rules = (f"{way} (by another rule)" for way in injected if way not in semantic)
        fires = ", ".join([*semantic, *by_other_rules])
        rows.append((logged.conversation, short_turn(logged.turn), fires))
    say()
    print_table(("conversation", "turn", "fires"), rows)


def _replay_json(arguments: Namespace, report: ReplayReport) -> Json:
    replay, is_brief = report.comparison.after, arguments.brief
    limit = row_limit(arguments)
    traffic = replay.index.traffic
    document: Json = {
        "traffic": report.totals(replay),
        "ways": to_builtins(list(replay.by_way.values())[:limit]),
        "estimate": to_builtins(report.estimate),
        "past_limit": traffic.is_past_limit,
    }
    if is_brief:
        document["damaged_rows"] = sum(rows.count for rows in traffic.skipped if rows.is_fault)
    else:
        document["conversations"] = to_builtins(replay.conversations)
        document["skipped"] = [
            {
                "path": str(rows.path),
                "line": rows.first_line,
                "reason": rows.reason,
                "count": rows.count,
                "damaged": rows.is_fault,
            }
            for rows in traffic.skipped
        ]
    if report.outcome:
        document |= report.outcome.as_json(brief=is_brief)
        document |= _comparison_json(report, limit, is_brief)
    if report.way:
        group_json = brief_fire_group_json if is_brief else fire_group_json
        document["groups"] = [group_json(group) for group in report.groups[:limit]]
    if arguments.turns is not None:
        document["turns"] = _turns_json(replay, arguments.turns, is_brief)
    return document


def _comparison_json(report: ReplayReport, limit: int, is_brief: bool) -> Json:
    starting = sum(flip.starts for flip in report.flips)
    changes = [
        {
            **_logged_json(flip.logged, is_brief),
            "way": flip.way,
            "fires": flip.starts,
            "rule": "alias" if flip.is_semantic else "regex",
        }
        for flip in report.flips[:limit]
    ]
    return {
        "traffic_before": report.totals(report.comparison.before),
        "started": starting,
        "stopped": len(report.flips) - starting,
        "changes": changes,
    }


def _turns_json(replay: Replay, count: int, is_brief: bool) -> list[Json]:
    rows = []
    for logged_index, logged in enumerate(replay.index.logged[:count]):
        semantic, injected = replay.fired_on(logged_index)
        rows.append({**_logged_json(logged, is_brief), "fires": semantic, "injected": injected})
    return rows


def _logged_json(logged: LoggedTurn, is_brief: bool) -> Json:
    turn = logged.turn
    if is_brief:
        return {"text": short_turn(turn)}
    return {
        "conversation": logged.conversation,
        "uuid": logged.uuid,
        "lane": turn.lane,
        "text": turn.text,
        "context": turn.context,
        "description": turn.description,
    }
