"""Why the engine would never fire a way on a prompt here."""

import functools
import os
from collections.abc import Iterable
from pathlib import Path

from alias_tui.storage.settings import Settings
from alias_tui.storage.ways import Triggers, Way, WaySet


def ineligible_ways(found: WaySet, settings: Settings, project: Path) -> dict[str, str]:
    """The reason for each way, scored or not, that takes no part."""
    triggers = found.unscored | {way.id: way.last.triggers for way in found.ways.values()}
    reasons = ((way, _reason(way, its, settings, project)) for way, its in triggers.items())
    return {way: reason for way, reason in reasons if reason}


def unscored_by_engine(ways: Iterable[Way]) -> dict[str, str]:
    """The reason for each way that we can score, but in which the engine finds no alias."""
    return {
        way.id: f"the engine finds no alias in it: {way.unscored_because}"
        for way in ways
        if all(file.unscored_because for file in way.files)
    }


def _reason(way: str, triggers: Triggers, settings: Settings, project: Path) -> str | None:
    if triggers.left_out_because:
        return f"the engine leaves it out: {triggers.left_out_because}"
    if not settings.enabled:
        return "the settings have enabled: false"
    if (domain := way.partition("/")[0]) in settings.disabled_domains:
        return f"the domain {domain} is in disabled_domains"
    if pattern := _switched_off_by(way, settings.ways):
        return f"it is switched off by {pattern}: false in ways.yaml"
    scope = triggers.scope or settings.default_scope
    if "agent" not in map(str.strip, scope.split(",")):
        return f"its scope is {scope}, without agent"
    # os.path, because Path raises on an unknown ~user, a symlink loop or too long a name.
    wanted = triggers.project and os.path.realpath(project / os.path.expanduser(triggers.project))  # noqa: PTH111
    if wanted and wanted != os.path.realpath(project):
        return f"its when: needs the project {triggers.project}"
    if triggers.file_exists and not os.path.exists(project / triggers.file_exists):  # noqa: PTH110
        return f"its when: needs the file {triggers.file_exists}"
    return None


def _switched_off_by(way: str, switches: dict[str, bool]) -> str | None:
    def rank(pattern: str) -> tuple[bool, int, int, bool]:
        parts = pattern.split("/")
        literal = sum(part not in ("*", "**") for part in parts)
        return pattern == way, literal, -parts.count("**"), not switches[pattern]

    names = tuple(way.split("/"))
    matching = (pattern for pattern in switches if _matches(tuple(pattern.split("/")), names))
    winner = max(matching, key=rank, default=None)
    return None if winner is None or switches[winner] else winner


@functools.lru_cache(maxsize=4096)  # Without it, a pattern of many ** takes exponential time.
def _matches(parts: tuple[str, ...], names: tuple[str, ...]) -> bool:
    if not parts or not names:
        return not parts and not names
    if parts[0] == "**" and _matches(parts, names[1:]):
        return True
    return parts[0] in ("*", "**", names[0]) and _matches(parts[1:], names[1:])
