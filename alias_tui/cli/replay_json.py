"""What `alias-tui replay` has found, and its JSON. Only the flags that ask for turns quote them."""

from argparse import Namespace
from dataclasses import asdict, dataclass

from alias_tui.cli.json_forms import brief_fire_group_json, fire_group_json
from alias_tui.cli.output import Json, row_limit
from alias_tui.cli.wording import short_turn
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.traffic.comparison import ReplayComparison
from alias_tui.evaluation.traffic.estimates import TrafficEstimate
from alias_tui.evaluation.traffic.replay import Replay, TrafficFlip
from alias_tui.model.review import LoggedTurn
from alias_tui.project.looking import BlamedGroup


@dataclass(frozen=True)
class ReplayReport:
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


def replay_json(arguments: Namespace, report: ReplayReport) -> Json:
    replay, is_brief = report.comparison.after, arguments.brief
    limit = row_limit(arguments)
    traffic = replay.index.traffic
    document: Json = {
        "traffic": report.totals(replay),
        "ways": [asdict(way) for way in replay.by_way.values()][:limit],
        "estimate": report.estimate and asdict(report.estimate),
        "past_limit": traffic.is_past_limit,
    }
    if is_brief:
        document["damaged_rows"] = sum(rows.count for rows in traffic.skipped if rows.is_fault)
    else:
        document["conversations"] = list(map(asdict, replay.conversations))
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
