"""Reading the user's config.yaml and the project's ways.yaml, and editing the latter."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from alias_tui.errors import FileError
from alias_tui.model import limits
from alias_tui.model.problem import Problem, fault_as_problem
from alias_tui.model.settings import Settings
from alias_tui.storage.files.reading import BOM, line_at, line_end, read_text
from alias_tui.storage.files.yaml_text import (
    Member,
    Node,
    end_of_line,
    indent_of,
    parse_map,
    typed_value,
    with_value,
    written_text,
)

# Each key has its type, and the words for that type in a message.
_PROBABILITY = (Annotated[float, msgspec.Meta(ge=0, le=1)], "a number from 0 to 1")
_MATCHING_KEYS: dict[str, tuple[Any, str]] = {
    "semantic_fire_probability": _PROBABILITY,
    "keyword_floor_probability": _PROBABILITY,
    "parent_threshold_multiplier": _PROBABILITY,
    "parent_boost_floor": _PROBABILITY,
    "near_miss_margin": _PROBABILITY,
    "admission": (Literal["share", "chunk_top"], "share or chunk_top"),
    "body_rank": (
        Literal["scaled-single", "off", "on", "scaled"],
        "scaled-single, off, on or scaled",
    ),
}
_KEYS: dict[str, tuple[Any, str]] = _MATCHING_KEYS | {
    "language": (str, "text"),
    "default_scope": (str, "text"),
    "enabled": (bool, "true or false"),
    "disabled_domains": (list[str] | str, "a list of first id segments"),
    "ways": (dict, "a map of ids to true or false"),
}


def read_settings(user: Path | None, project: Path) -> tuple[Settings, list[Problem]]:
    """Lay the user's settings over the defaults, and the project's over those."""
    settings = Settings()
    problems: list[Problem] = []
    for path in (user, project):
        if path is None or not path.exists():
            continue
        with fault_as_problem(problems, "warning", "none of the file's settings is used"):
            text = read_text(path, limits.WAY_BYTES)
            values, file_problems = _parse_settings(text, path, is_project=path is project)
            settings = replace(settings, **values)
            problems += file_problems
    return settings, problems


def with_fire_probability(text: str, probability: float, path: Path) -> str:
    key = "semantic_fire_probability"
    member = _parse_members(text, path).get(key)
    if member is None:
        text = _with_last_lines(text, [f"{key}: {probability!r}"])
    else:
        text = with_value(text, member, repr(probability))
    _check_reads_back(text, key, probability, path)
    return text


def with_switches(
    text: str, renamed: Callable[[str], str], switches: Mapping[str, bool], path: Path
) -> str:
    """Rename the keys under `ways:`, and add those of `switches` that are then missing."""
    member = _parse_members(text, path).get("ways")
    present = member.value.members if member else {}
    for pattern, entry in reversed(present.items()):
        if renamed(pattern) != pattern:
            key = _written_key(renamed(pattern), entry.key.style)
            text = text[: entry.key.start] + key + text[entry.key.end :]
    kept = set(map(renamed, present))
    added = [
        f"{_written_key(pattern)}: {str(is_on).lower()}"
        for pattern, is_on in switches.items()
        if pattern not in kept
    ]
    if added:
        text = _with_entries(text, _parse_members(text, path).get("ways"), added)
    _check_reads_back(text, "ways", switches, path)
    return text


def _parse_members(text: str, path: Path) -> dict[str, Member]:
    return parse_map(text, len(BOM) if text.startswith(BOM) else 0, len(text), path).members


def _parse_settings(
    text: str, path: Path, *, is_project: bool
) -> tuple[dict[str, Any], list[Problem]]:
    """Give the value that the engine takes for each key that the file sets."""
    members = _parse_members(text, path)  # This also holds the file to the limits on YAML.
    document = typed_value(text.removeprefix(BOM), path) or {}
    given = [key for key in members if key in _KEYS and document.get(key) is not None]
    values: dict[str, Any] = {}
    fallbacks: dict[str, Any] = {}
    problems = []

    def warn(node: Node, message: str) -> None:
        problems.append(Problem(path, line_at(text, node.start), message))

    for key in given:
        schema, wanted = _KEYS[key]
        if key == "ways" and not is_project:
            warn(members[key].key, "ways is read only in a project")
            continue
        try:
            values[key] = msgspec.convert(document[key], schema)
        except msgspec.ValidationError:
            fallback, consequence = _after_bad_value(key, given)
            fallbacks |= fallback
            warn(members[key].key, f"{key} must be {wanted}; {consequence}")
    if isinstance(values.get("disabled_domains"), str):
        domains = map(str.strip, values["disabled_domains"].split(","))
        values["disabled_domains"] = list(filter(None, domains))
    if "ways" in values:
        switches = dict(_switches(values["ways"]))
        entries = members["ways"].value.members
        for pattern in (pattern for pattern, is_on in switches.items() if is_on is None):
            message = "a switch must be true, false or {enabled: false}; the engine takes it as off"
            warn(entries.get(pattern, members["ways"]).key, message)
        values["ways"] = {pattern: bool(is_on) for pattern, is_on in switches.items()}
    return values | fallbacks, problems


def _after_bad_value(key: str, given: list[str]) -> tuple[dict[str, Any], str]:
    """Give the values that the engine falls back to, and a clause that says so."""
    if key == "enabled":
        return {key: False}, "the engine takes it as false, so no way fires"
    reset = [name for name in given if name in _MATCHING_KEYS] if key in _MATCHING_KEYS else [key]
    defaults = {name: getattr(Settings(), name) for name in reset}
    return defaults, f"back to the default: {', '.join(reset)}"


def _switches(entries: Mapping[object, object]) -> Iterator[tuple[str, bool | None]]:
    """Read each entry under `ways:` alone. None stands for one that cannot be read."""
    for pattern, entry in entries.items():
        state = entry.get("enabled") if isinstance(entry, dict) else entry
        yield str(pattern), state if isinstance(state, bool) else None


def _written_key(pattern: str, style: str = "") -> str:
    # Between braces, these characters would end a key that has no quotes.
    return written_text(pattern, style or ('"' if re.search(r"[,:\[\]{}]", pattern) else ""))


def _with_entries(text: str, ways: Member | None, entries: list[str]) -> str:
    if ways is None:
        return _with_last_lines(text, ["ways:", *(f"  {entry}" for entry in entries)])
    if not ways.value.members:
        return with_value(text, ways, "{" + ", ".join(entries) + "}")
    last_key, last_value = ways.value.children[-2:]
    if ways.value.style:
        offset, separator = last_value.end, ", "
    else:
        offset = end_of_line(text, last_value.end)
        separator = line_end(text) + indent_of(text, last_key)
    return text[:offset] + "".join(separator + entry for entry in entries) + text[offset:]


def _with_last_lines(text: str, lines: list[str]) -> str:
    end = line_end(text)
    if text.removeprefix(BOM) and not text.endswith("\n"):
        text += end
    return text + "".join(line + end for line in lines)


def _check_reads_back(text: str, key: str, expected: object, path: Path) -> None:
    try:
        values, problems = _parse_settings(text, path, is_project=True)
    except FileError:
        values, problems = {}, []
    if values.get(key) == expected:
        return
    if problems:
        cause = f"mend this before {key} can be set: {problems[0].message}"
        raise FileError(path, cause, problems[0].line)
    raise FileError(path, f"the new {key} would not read back as written; set it in an editor")
