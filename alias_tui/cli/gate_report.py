"""The gate's verdict as a table, JSON or Markdown."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from alias_tui.cli.output import VERDICT_STYLES, print_heading, print_table, say
from alias_tui.cli.scoring import curve_json
from alias_tui.evaluation.changes import prompts_of
from alias_tui.evaluation.gate.check import Check
from alias_tui.evaluation.gate.comparison import Comparison, WayChange
from alias_tui.evaluation.gate.verdict import Verdict
from alias_tui.evaluation.outcome import totals_text
from alias_tui.evaluation.scores import Scores
from alias_tui.text import counted, printable

_FAILURES_UNFOLDED, _MESSAGE_CHARACTERS = 10, 300
_LINES_SHOWN = 20
_STYLES = {"pass": "green", "fail": "bold red", "skip": "yellow"}
_MARKUP = re.compile(r"[\\`*\[\]<>|&~#!$@]|(?<![^\W_])_|_(?![^\W_])")


@dataclass(frozen=True)
class Report:
    scores: Scores
    verdict: Verdict
    baseline: str | None
    comparison: Comparison | None = None

    @property
    def headline(self) -> str:
        failed = counted(len(self.verdict.failures), "check")
        outcome = "The gate passed" if self.verdict.passed else f"The gate failed {failed}"
        return f"{outcome}, against {self.baseline}." if self.baseline else f"{outcome}."

    def totals(self) -> list[str]:
        if self.comparison:
            return [self.comparison.outcome.headline, *self.comparison.outcome.lines()]
        total, matcher = self.scores.total(), self.scores.scorer.matcher.id
        return [f"Totals: {totals_text(total, total)} (matcher {matcher})."]

    def sections(self) -> Iterator[tuple[str, list[str]]]:
        """What follows the table of checks: titles, each with its lines."""
        for check in self.verdict.failures:
            yield f"{check.title}: {check.message}", _capped(list(map(str, check.lines)))
        if self.verdict.new_prompts:
            lines = [
                f'{b}: "{p}" fires {counted(n, "way")}' for b, p, n in self.verdict.new_prompts
            ]
            yield "New panel prompts, not counted as a rise", _capped(lines)
        if self.comparison:
            for change in self.comparison.ways:
                yield f"{change.way} ({change.status})", list(_way_lines(change))
            if rivals := self.comparison.outcome.changes.flips(None, "rival"):
                yield "By competition", _capped([f"{flip.way}: {flip}" for flip in rivals])
            move = self.comparison.bar_move
            unmoved = f"unmoved at {self.scores.bar:.3f}"
            yield "The bar", [str(move) if move else unmoved]
        if self.verdict.notes:
            yield "Notes", list(self.verdict.notes)

    def as_json(self) -> dict[str, object]:
        verdict, comparison = self.verdict, self.comparison
        return {
            "passed": verdict.passed,
            **(
                comparison.outcome.as_json()
                if comparison
                else {"totals": self.scores.total().as_json()}
            ),
            "matcher": self.scores.scorer.matcher.id,
            "failures": list(map(_check_json, verdict.failures)),
            "checks": list(map(_check_json, verdict.checks)),
            "baseline": self.baseline,
            "calibration": curve_json(self.scores.curve),
            "new_prompts": [
                {"bucket": bucket, "prompt": prompt, "count": count}
                for bucket, prompt, count in verdict.new_prompts
            ],
            "notes": verdict.notes,
            "comparison": comparison
            and {
                "bar_before": comparison.outcome.before.bar,
                "bar_after": comparison.outcome.after.bar,
                "ways": list(map(_way_json, comparison.ways)),
                "rivals": [
                    its.as_json() for its in comparison.outcome.changes.flips(None, "rival")
                ],
            },
        }


def print_text(report: Report) -> None:
    headline, *rest = report.totals()
    verdict = report.comparison.outcome.verdict if report.comparison else ""
    say(headline, VERDICT_STYLES.get(verdict, "bold"))
    for line in (*rest, ""):
        say(line)
    print_table(
        ("check", "result", "figure", "limit"),
        (
            (c.title, (c.status, _STYLES[c.status]), c.figure, c.limit)
            for c in report.verdict.checks
        ),
    )
    for title, lines in report.sections():
        print_heading(title)
        for line in lines:
            say(f"  {line}")
    say()
    say(report.headline, _STYLES["pass" if report.verdict.passed else "fail"])


def print_markdown(report: Report) -> None:
    """What a reviewer must see comes first, in at most 25 lines. The rest is folded."""
    headline, *rest = report.totals()
    print(f"## {_escaped(report.headline)}\n\n**{_escaped(headline)}**\n")
    if rest:
        print(f"{_escaped(' '.join(rest))}\n")
    failures = report.verdict.failures
    for check in failures[:_FAILURES_UNFOLDED]:
        message = textwrap.shorten(check.message, _MESSAGE_CHARACTERS, placeholder=" …")
        print(f"- **{_escaped(check.title)}**: {_escaped(message)}")
    if len(failures) > _FAILURES_UNFOLDED:
        print(f"- and {len(failures) - _FAILURES_UNFOLDED} more")
    print("\n<details><summary>Every check, and the details</summary>\n")
    print("| Check | Result | Figure | Limit |\n|---|---|---|---|")
    for check in report.verdict.checks:
        status = "**fail**" if check.status == "fail" else check.status
        print(f"| {_escaped(check.title)} | {status} | {_escaped(check.figure)} | {check.limit} |")
    for title, lines in report.sections():
        print(f"\n### {_escaped(title)}\n")
        for line in lines:
            print(f"- {_escaped(line)}")
    print("\n</details>")


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def _capped(lines: list[str]) -> list[str]:
    rest = len(lines) - _LINES_SHOWN
    return lines if rest <= 0 else [*lines[:_LINES_SHOWN], f"and {rest} more; --json has them all"]


def _way_lines(change: WayChange) -> Iterator[str]:
    for word in change.words:
        line = f'{"added" if word.added else "removed"} "{word.word}"'
        yield f"{line}: {word.remark}" if word.remark else line
    yield from _capped(list(map(str, change.flips)))


def _check_json(check: Check) -> dict[str, object]:
    return {
        "check": check.name,
        "bucket": check.subject,
        "status": check.status,
        "message": check.message,
        "figure": check.figure,
        "limit": check.limit,
        "findings": [
            {"message": str(f), "way": f.way, "prompt": f.prompt and f.prompt.text}
            for f in check.findings
        ],
    }


def _way_json(change: WayChange) -> dict[str, object]:
    return {
        "id": change.way,
        "status": change.status,
        "added": [
            {
                "field": word.field,
                "word": word.word,
                "verdict": word.effect and word.effect.verdict,
                "from_pattern": word.from_pattern,
                "alias_bloat": word.is_bloat,
            }
            for word in change.words
            if word.added
        ],
        "removed": [{"field": w.field, "word": w.word} for w in change.words if not w.added],
        "gained": prompts_of(change.flips, fires=True),
        "lost": prompts_of(change.flips, fires=False),
        "warnings": [f'"{w.word}" is {w.remark}' for w in change.words if w.is_bloat],
    }
