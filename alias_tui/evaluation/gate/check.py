"""The result of one check of the gate."""

from collections.abc import Callable, Iterable
from typing import Literal

from msgspec import Struct

from alias_tui.caching import cached_property
from alias_tui.model.turn import Turn

CheckStatus = Literal["pass", "fail", "skip"]
NO_BASELINE = "There is no baseline."


class Finding(Struct, frozen=True):
    """A probe, a way or a file behind a check's figure. It never holds a reviewed turn."""

    text: str
    way: str | None = None
    turn: Turn | None = None

    def __str__(self) -> str:
        if self.turn is None:
            return self.text
        return " ".join(filter(None, (f'"{self.turn}"', self.text, self.way)))


class Check(Struct, frozen=True, eq=False, dict=True):
    name: str
    status: CheckStatus
    figure: str
    limit: str
    message: str
    list_findings: Callable[[], Iterable[Finding]] = tuple
    bucket: str | None = None  # Some checks are made once for each bucket.
    # A check that needs no baseline counts its faults, so that one which already fails can still
    # be seen to get worse.
    fault_count: int = 0

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(self.list_findings())

    @property
    def brief_findings(self) -> list[Finding]:
        """The findings about whole ways, if there are any, since the turns would drown them."""
        return [finding for finding in self.findings if not finding.turn] or list(self.findings)

    @property
    def title(self) -> str:
        return f"{self.name} {self.bucket}" if self.bucket else self.name


def status_of(has_failed: object) -> CheckStatus:
    return "fail" if has_failed else "pass"


def is_material_rise(before: int, after: int, share: float, count: float) -> bool:
    return after - before > max(share * before, count)


def rise_limit(share: float, count: float) -> str:
    return f"+{share * 100:g}% and +{count:g}"
