"""The two fields of a way that are embedded."""

from dataclasses import dataclass
from typing import Literal, Self

Field = Literal["description", "vocabulary"]
FIELDS: tuple[Field, Field] = ("description", "vocabulary")


@dataclass(frozen=True)
class Alias:
    description: str
    vocabulary: str

    @classmethod
    def tidied(cls, description: str, vocabulary: str) -> Self:
        """Of typed text: each field on one line, with single spaces."""
        return cls(" ".join(description.split()), " ".join(vocabulary.split()))

    @property
    def text(self) -> str:
        return f"{self.description} {self.vocabulary}"

    def __getitem__(self, field: Field) -> str:
        return self.description if field == "description" else self.vocabulary
