"""A prompt, and when two spellings of one are the same."""

from dataclasses import dataclass

from alias_tui.errors import UserError
from alias_tui.storage import limits


@dataclass(frozen=True, slots=True, order=True)
class Prompt:
    text: str
    reply: str = ""  # The assistant's last reply, which the engine appends.

    @property
    def folded(self) -> tuple[str, str]:
        """Equal for prompts that differ only in case or spacing, as they are to the model."""
        return " ".join(self.text.lower().split()), " ".join(self.reply.lower().split())

    def as_json(self) -> dict[str, str]:
        return {"prompt": self.text, **({"reply": self.reply} if self.reply else {})}

    def __str__(self) -> str:
        return f"{self.text} [reply: {self.reply}]" if self.reply else self.text


def prompt_fault(text: object, reply: object = None) -> str | None:
    """Why the prompt cannot be scored, or None if it can."""
    if not isinstance(text, str) or not text.strip():
        return "the prompt is empty or not text"
    if not isinstance(reply, str | None):
        return "the reply is not text"
    for name, part in (("prompt", text), ("reply", reply or "")):
        if len(part) > limits.PROMPT_CHARACTERS:
            return f"the {name} is longer than the limit of {limits.PROMPT_CHARACTERS:,} characters"
        try:
            part.encode()
        except UnicodeEncodeError:
            return f"the {name} is not valid Unicode"
    return None


def checked_prompt(text: str, reply: str | None = None) -> Prompt:
    if fault := prompt_fault(text, reply):
        raise UserError(f"{fault[0].upper()}{fault[1:]}.")
    return Prompt(text, reply if reply and reply.strip() else "")
