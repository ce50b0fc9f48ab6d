"""A flip is one turn that starts or stops firing one way. A shift is a count of flips."""

from msgspec import Struct, structs

from alias_tui.evaluation.roles import Role
from alias_tui.matching.diff import Cause
from alias_tui.matching.reading import Reading
from alias_tui.model.turn import Turn
from alias_tui.text import moved

_CAUSE_WORDS: dict[Cause, str] = {"edit": "", "rival": " (by a rival)", "refit": " (by the refit)"}
_CAUSES_IN_JSON: dict[Cause, str] = {"edit": "edit", "rival": "rival", "refit": "bar"}
_NOUNS = {
    Role.INTENT: "intent",
    Role.STRAY: "stray",
    Role.PANEL: "panel prompt",
    Role.WANTED: "wanted fire",
    Role.MISFIRE: "misfire",
    Role.INTENT_AFTER_REPLY: "intent after a reply",
}


class Flip(Struct, frozen=True):
    turn: Turn
    way: str
    role: Role
    starts: bool
    cause: Cause
    worth: float  # What the flip adds to `net`.
    # A way that is new, gone or unscored has no reading on one side or both.
    was: Reading | None
    now: Reading | None

    @property
    def before(self) -> float:
        return self.was.figure if self.was else 0.0

    @property
    def after(self) -> float:
        return self.now.figure if self.now else 0.0

    @property
    def is_fix(self) -> bool:
        return self.worth > 0

    @property
    def is_cost(self) -> bool:
        return self.worth < 0

    @property
    def is_close(self) -> bool:
        """Whether the engine may decide either side the other way, and so see no flip."""
        return any(reading.is_close for reading in (self.was, self.now) if reading)

    @property
    def noun(self) -> str:
        return _NOUNS.get(self.role, "bleed")

    @property
    def verb(self) -> str:
        """What happens, with the stage at which a contested prompt is now lost."""
        if self.starts:
            return f"starts firing{_CAUSE_WORDS[self.cause]}"
        # A fire that a regex gave was never the alias's, so no stage is to blame for its loss.
        was_semantic = self.was is not None and self.was.fires
        stage = f", {self.now.state}" if was_semantic and self.now and self.now.stage else ""
        return f"stops firing{_CAUSE_WORDS[self.cause]}{stage}"

    @property
    def label(self) -> str:
        """The turn as it is shown. A reply is left out unless it tells two probes apart."""
        is_plain = self.role.is_reviewed or self.role is Role.INTENT_AFTER_REPLY
        return self.turn.headline if is_plain else str(self.turn)

    def __str__(self) -> str:
        return f'{self.noun} {self.verb}, {moved(self.before, self.after, ".3f")}: "{self.label}"'

    def as_json(self) -> dict[str, object]:
        return {
            **self.turn.as_probe_row(),
            "way": self.way,
            "kind": self.role.name.lower(),
            "before": self.before,
            "after": self.after,
            "fires": self.starts,
            "stage": self.now and self.now.stage,
            "cause": _CAUSES_IN_JSON[self.cause],
            "close_call": self.is_close,
            "net": self.worth,
        }


class Shift(Struct, frozen=True):
    """Flips counted by their kind and direction. Those that earn nothing are left out."""

    misfires_start: int = 0
    misfires_stop: int = 0
    wanted_start: int = 0
    wanted_stop: int = 0
    bleeds_start: int = 0
    bleeds_stop: int = 0
    intents_start: int = 0
    intents_stop: int = 0
    after_reply_start: int = 0
    after_reply_stop: int = 0
    net: float = 0.0

    @property
    def fixes(self) -> int:
        started = self.wanted_start + self.intents_start + self.after_reply_start
        return started + self.misfires_stop + self.bleeds_stop

    @property
    def costs(self) -> int:
        stopped = self.wanted_stop + self.intents_stop + self.after_reply_stop
        return stopped + self.misfires_start + self.bleeds_start

    @property
    def needed_fires(self) -> int:
        """How many more intents and wanted ways fire."""
        started = self.wanted_start + self.intents_start + self.after_reply_start
        return started - self.wanted_stop - self.intents_stop - self.after_reply_stop

    def __bool__(self) -> bool:
        return bool(self.fixes or self.costs)

    def __str__(self) -> str:
        kinds = (
            (self.misfires_stop, "misfire", "misfires", "stop"),
            (self.misfires_start, "misfire", "misfires", "start"),
            (self.wanted_start, "wanted way", "wanted ways", "start"),
            (self.wanted_stop, "wanted way", "wanted ways", "stop"),
            (self.bleeds_stop, "bleed", "bleeds", "stop"),
            (self.bleeds_start, "bleed", "bleeds", "start"),
            (self.intents_start, "intent", "intents", "start"),
            (self.intents_stop, "intent", "intents", "stop"),
            (self.after_reply_start, "intent after a reply", "intents after a reply", "start"),
            (self.after_reply_stop, "intent after a reply", "intents after a reply", "stop"),
        )
        clauses = [
            f"1 {singular} {verb}s" if count == 1 else f"{count:,} {plural} {verb}"
            for count, singular, plural, verb in kinds
            if count
        ]
        return f"{', '.join(clauses)} firing" if clauses else "nothing starts or stops firing"

    def as_json(self) -> dict[str, float]:
        return structs.asdict(self)


def signed(net: float) -> str:
    """Write a `net` with its sign, as in +5.25."""
    return f"{round(net, 2):+g}" if net else "0"
