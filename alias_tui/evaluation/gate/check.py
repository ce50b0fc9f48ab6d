"""The result of one check."""

from dataclasses import dataclass
from typing import Literal

from alias_tui.storage.prompts import Prompt

Status = Literal["pass", "fail", "skip"]


@dataclass(frozen=True)
class Finding:
    """A prompt, a way or a file behind a check's figure."""

    text: str
    way: str | None = None
    prompt: Prompt | None = None

    def __str__(self) -> str:
        quoted = f'"{self.prompt}"' if self.prompt else None
        return " ".join(part for part in (quoted, self.text, self.prompt and self.way) if part)


@dataclass(frozen=True)
class Check:
    name: str
    subject: str | None  # The bucket, for a check that is made once for each.
    status: Status
    figure: str
    limit: str
    message: str
    findings: tuple[Finding, ...] = ()

    @property
    def lines(self) -> list[Finding]:
        """For a report: a line a way where there are such, as its prompts would drown them."""
        return [its for its in self.findings if not its.prompt] or list(self.findings)

    @property
    def title(self) -> str:
        return f"{self.name} {self.subject}" if self.subject else self.name


def status_of(failed: object) -> Status:
    return "fail" if failed else "pass"
