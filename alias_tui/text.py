"""Small pieces of wording that the commands and the app share."""

from collections.abc import Sequence

_BIDI_CONTROLS = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_UNPRINTABLE = (*range(0x7F, 0xA0), 0x2028, 0x2029, *_BIDI_CONTROLS, *range(0xD800, 0xE000))
_STAND_INS = (
    {code: 0x2400 + code for code in range(0x20)}
    | dict.fromkeys(_UNPRINTABLE, 0xFFFD)
    | {ord("\t"): ord(" "), ord("\n"): ord("↵")}
)


def printable(text: str) -> str:
    """Replace each character that would steer a terminal with a visible stand-in."""
    return text if text.isprintable() else text.translate(_STAND_INS)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[object], most: int, separator: str = ", ") -> str:
    """Join the first `most` items, and say how many more there are."""
    rest = [f"and {len(items) - most:,} more"] if len(items) > most else []
    return separator.join([*map(str, items[:most]), *rest])


def share(part: int, whole: int) -> str:
    return f"{part}/{whole}" if whole else "n/a"


def moved(before: object, after: object, spec: str = "") -> str:
    """Give one figure, or "before→after" where the two read differently."""
    old, new = format(before, spec), format(after, spec)
    return new if old == new else f"{old}→{new}"


def shortened(text: str, most: int) -> str:
    """Put a text on one line of at most `most` characters, ending in an ellipsis if it is cut."""
    line = " ".join(text[: 4 * most].split())
    return line if len(line) <= most else f"{line[: most - 1].rstrip()}…"
