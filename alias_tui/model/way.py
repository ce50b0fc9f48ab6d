"""A way is a guidance file, with the alias and the triggers that decide when it fires."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

Field = Literal["description", "vocabulary"]
FIELDS: tuple[Field, Field] = ("description", "vocabulary")
PatternKey = Literal["pattern", "commands"]
PATTERN_KEYS: tuple[PatternKey, PatternKey] = ("pattern", "commands")


@dataclass(frozen=True)
class Alias:
    """The two fields of a way that the engine embeds."""

    description: str
    vocabulary: str

    @classmethod
    def tidied(cls, description: str, vocabulary: str) -> Self:
        """Make an alias of typed text, with each field on one line and with single spaces."""
        return cls(" ".join(description.split()), " ".join(vocabulary.split()))

    @property
    def text(self) -> str:
        return f"{self.description} {self.vocabulary}"

    def __getitem__(self, field: Field) -> str:
        return self.description if field == "description" else self.vocabulary


NO_ALIAS = Alias("", "")


@dataclass(frozen=True)
class Triggers:
    """The frontmatter keys besides the alias that decide whether a way fires and is shown."""

    pattern: str | None = None
    pattern_strict: bool = False
    commands: str | None = None
    has_trigger: bool = False  # A `trigger:` key keeps a way out of a command's semantic test.
    has_refire: bool = True  # The engine matches a way with no `refire:`, but never shows it.
    scope: str | None = None
    when_project: str | None = None
    when_file_exists: str | None = None
    left_out_because: str | None = None  # The reason why the engine passes over the file's path.

    def __getitem__(self, key: PatternKey) -> str | None:
        return self.pattern if key == "pattern" else self.commands


@dataclass(frozen=True)
class Way:
    id: str
    path: Path
    alias: Alias  # An unscored way has NO_ALIAS.
    text: str = ""  # The whole file, exactly as it was read.
    body: str = ""
    triggers: Triggers = Triggers()
    unscored_because: str | None = None  # The reason why the engine finds no alias, though we do.
    twins: tuple["Way", ...] = ()  # Further scored files in the same folder, which share the id.
    # A way that was rebuilt from a baseline has the sections of its body, but not the body.
    recorded_sections: tuple[str, ...] | None = None

    @property
    def files(self) -> tuple["Way", ...]:
        return (self, *self.twins)

    @property
    def last_file(self) -> "Way":
        """The file whose body and fit the engine takes, where several files share the id."""
        return self.twins[-1] if self.twins else self


def ancestors(way: str) -> list[str]:
    """List the ids above a way's id, the outermost first."""
    names = way.split("/")
    return ["/".join(names[:length]) for length in range(1, len(names))]


def is_within(way: str, folder: str) -> bool:
    return way == folder or way.startswith(folder + "/")


def are_kin(one: str, other: str) -> bool:
    """Say whether one way is an ancestor of the other. Kin are expected to fire together."""
    return one.startswith(other + "/") or other.startswith(one + "/")
