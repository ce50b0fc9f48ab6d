"""Why the engine would never fire a way in this project."""

import functools
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from alias_tui.model.settings import Settings
from alias_tui.model.way import Way


def ineligible_ways(
    ways: Iterable[Way],
    settings: Settings,
    project: Path,
    exists: Callable[[Path], bool] = os.path.exists,
) -> dict[str, str]:
    """Give the reason for each way, scored or not, that takes no part."""
    reasons = {way.id: _ineligible_because(way, settings, project, exists) for way in ways}
    return {way: reason for way, reason in reasons.items() if reason}


def unscored_by_engine(ways: Iterable[Way]) -> dict[str, str]:
    """Give the reason for each way that we can score, but in which the engine finds no alias."""
    return {
        way.id: f"the engine finds no alias in it: {way.unscored_because}"
        for way in ways
        if all(file.unscored_because for file in way.files)
    }


def switched_off_because(way: str, settings: Settings) -> str | None:
    """Say which of `disabled_domains` and the `ways` switches turns this id off, if one does."""
    domain = way.partition("/")[0]
    if domain in settings.disabled_domains:
        return f"the domain {domain} is in disabled_domains"
    pattern = _deciding_switch(way, settings.ways)
    if pattern is not None and not settings.ways[pattern]:
        return f"it is switched off by {pattern}: false in ways.yaml"
    return None


def _ineligible_because(
    way: Way, settings: Settings, project: Path, exists: Callable[[Path], bool]
) -> str | None:
    triggers = way.last_file.triggers
    if triggers.left_out_because:
        return f"the engine leaves it out: {triggers.left_out_because}"
    if not settings.enabled:
        return "the settings have enabled: false"
    if reason := switched_off_because(way.id, settings):
        return reason
    scope = settings.default_scope if triggers.scope is None else triggers.scope
    if "agent" not in map(str.strip, scope.split(",")):
        return _scope_fault(scope)
    # os.path is used because Path raises on an unknown ~user, a symlink loop or too long a name.
    if triggers.when_project:
        wanted = project / os.path.expanduser(triggers.when_project)  # noqa: PTH111
        if os.path.realpath(wanted) != os.path.realpath(project):
            return f"its when: needs the project {triggers.when_project}"
    needed_file = triggers.when_file_exists
    if needed_file and not exists(project / needed_file):
        return f"its when: needs the file {needed_file}"
    return None


def _scope_fault(scope: str) -> str:
    cure = "write it on one plain line, as in scope: agent, subagent"
    if not scope or scope.startswith(("|", ">", "#")):
        return f"its scope is a list or text on following lines, which the engine skips; {cure}"
    if scope.startswith("["):
        return f"its scope is {scope}, a YAML list, which the engine reads as text; {cure}"
    if scope.startswith(("'", '"')) or " #" in scope:
        return f"its scope is {scope}, and the engine keeps quotes and comments; {cure}"
    return f"its scope is {scope}, without agent"


def _deciding_switch(way: str, switches: Mapping[str, bool]) -> str | None:
    """Prefer an exact id, then more literal segments, then fewer `**`, and then a false."""

    def precedence(pattern: str) -> tuple[bool, int, int, bool]:
        segments = pattern.split("/")
        literal_count = sum(segment not in ("*", "**") for segment in segments)
        return pattern == way, literal_count, -segments.count("**"), not switches[pattern]

    names = tuple(way.split("/"))
    matching = (pattern for pattern in switches if _matches(tuple(pattern.split("/")), names))
    return max(matching, key=precedence, default=None)


@functools.lru_cache(maxsize=4096)  # Without a cache, a pattern of many ** takes exponential time.
def _matches(segments: tuple[str, ...], names: tuple[str, ...]) -> bool:
    if not segments or not names:
        return not segments and not names
    if segments[0] == "**" and _matches(segments, names[1:]):
        return True
    return segments[0] in ("*", "**", names[0]) and _matches(segments[1:], names[1:])
