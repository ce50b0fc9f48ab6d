"""The engine's settings: its defaults, the user's config.yaml, then the project's ways.yaml."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from alias_tui.errors import FileError
from alias_tui.storage import limits
from alias_tui.storage.problems import Problem
from alias_tui.storage.reading import BOM, line_at, read_text
from alias_tui.storage.yaml_values import top_level_values


@dataclass(frozen=True)
class Settings:
    semantic_fire_probability: float = 0.5
    keyword_floor_probability: float = 0.15
    parent_threshold_multiplier: float = 0.8
    parent_boost_floor: float = 0.30
    near_miss_margin: float = 0.05
    admission: str = "share"
    body_rank: str = "scaled-single"
    language: str = "auto"
    default_scope: str = "agent"
    enabled: bool = True
    disabled_domains: list[str] = field(default_factory=list)
    ways: dict[str, bool] = field(default_factory=dict)


def _is_share(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= 1


def _all_are(kind: type, values: Iterable[object]) -> bool:
    return all(isinstance(value, kind) for value in values)


_Rule = tuple[Callable[[Any], bool], str]
_SHARE: _Rule = (_is_share, "a number from 0 to 1")
_TEXT: _Rule = (lambda value: isinstance(value, str), "text")
_MATCHING: dict[str, _Rule] = {
    "semantic_fire_probability": _SHARE,
    "keyword_floor_probability": _SHARE,
    "parent_threshold_multiplier": _SHARE,
    "parent_boost_floor": _SHARE,
    "near_miss_margin": _SHARE,
    "admission": (lambda value: value in ("share", "chunk_top"), "share or chunk_top"),
    "body_rank": (
        lambda value: value in ("scaled-single", "off", "on", "scaled"),
        "scaled-single, off, on or scaled",
    ),
}
_RULES: dict[str, _Rule] = _MATCHING | {
    "language": _TEXT,
    "default_scope": _TEXT,
    "enabled": (lambda value: isinstance(value, bool), "true or false"),
    "disabled_domains": (
        lambda value: isinstance(value, list) and _all_are(str, value),
        "a list of first id segments",
    ),
    "ways": (
        lambda value: (
            isinstance(value, dict) and _all_are(str, value) and _all_are(bool, value.values())
        ),
        "a map of ids to true or false",
    ),
}


def read_settings(user: Path | None, project: Path) -> tuple[Settings, list[Problem]]:
    settings, problems = Settings(), list[Problem]()
    for path in (user, project):
        if path is None or not path.exists():
            continue
        try:
            given = _read_keys(path)
        except FileError as error:
            message = f"{error.cause}; none of the file's settings is used"
            problems.append(Problem(path, error.line or 1, message))
            continue
        if path is user and "ways" in given:
            problems.append(Problem(path, given.pop("ways")[1], "ways is read only in a project"))
        values = {key: value for key, (value, _) in given.items()}
        for key, (value, line) in given.items():
            is_valid, wanted = _RULES[key]
            if not is_valid(value):
                reset = [name for name in given if name in _MATCHING] if key in _MATCHING else [key]
                values |= {name: getattr(Settings(), name) for name in reset}
                message = f"{key} must be {wanted}; back to the default: {', '.join(reset)}"
                problems.append(Problem(path, line, message))
        settings = replace(settings, **values)
    return settings, problems


def _read_keys(path: Path) -> dict[str, tuple[Any, int]]:
    """Each known key's value and line."""
    text = read_text(path, limits.WAY_BYTES).removeprefix(BOM)
    places = top_level_values(text, 0, len(text), path)  # Holds the file to the limits on YAML.
    try:
        values = YAML(typ="safe").load(text) or {}
    except (YAMLError, ValueError) as error:
        raise FileError(path, f"not YAML: {getattr(error, 'problem', error)}", 1) from error
    return {
        key: (values[key], line_at(text, place.key_end))
        for key, place in places.items()
        if key in _RULES and values.get(key) is not None
    }
