"""The engine has had two matchers. Each says which ways take part, and how a turn is read."""

import os

from alias_tui.errors import UserError
from alias_tui.matching.sections import way_sections
from alias_tui.matching.surface import Surface, surface_of
from alias_tui.model.settings import Settings
from alias_tui.model.turn import Turn
from alias_tui.model.way import Way
from alias_tui.model.workspace import Workspace
from alias_tui.storage.engine.eligibility import unscored_by_engine

_ALWAYS_RECORDED = ("semantic_fire_probability", "admission", "body_rank")


class Matcher:
    """Today's engine blends the body in, and has ways compete for a prompt of several sentences."""

    id = "chunked"
    takes_replies = True
    needs_description = True  # A way whose description is empty has no alias for this matcher.

    def settings(self, workspace: Workspace) -> Settings:
        """Give the settings that this matcher obeys."""
        return workspace.settings

    def recorded_settings(self, workspace: Workspace) -> dict[str, object]:
        """Give the settings that must be equal for two results to be comparable."""
        defaults = vars(Settings())
        return {
            key: value
            for key, value in vars(workspace.settings).items()
            if key in _ALWAYS_RECORDED or value != defaults[key]
        }

    def switched_off(self, workspace: Workspace) -> dict[str, str]:
        """Give the ways that never fire by any rule, each with the reason."""
        return workspace.ineligible

    def without_alias(self, workspace: Workspace) -> dict[str, str]:
        """Give the scored ways in which the engine finds no alias, each with the reason."""
        return unscored_by_engine(workspace.ways.values())

    def sections(self, way: Way) -> tuple[str, ...]:
        """Give the parts of a way's body that bear on its fires."""
        return way_sections(way)

    def surface(self, turn: Turn) -> Surface:
        return surface_of(turn)


class SingleMatcher(Matcher):
    """The engine of July 2026 held one embedding of the prompt against the bar.

    It had no settings, took no reply, and let every scored way take part.
    """

    id = "single"
    takes_replies = False
    needs_description = False

    def settings(self, workspace: Workspace) -> Settings:
        return Settings()

    def recorded_settings(self, workspace: Workspace) -> dict[str, object]:
        return {}

    def switched_off(self, workspace: Workspace) -> dict[str, str]:
        return dict.fromkeys(workspace.unscored, "the matcher single takes only scored ways")

    def without_alias(self, workspace: Workspace) -> dict[str, str]:
        return {}

    def sections(self, way: Way) -> tuple[str, ...]:
        return ()

    def surface(self, turn: Turn) -> Surface:
        return surface_of(turn) if turn.is_command else Surface(turn.text, None)


MATCHERS: dict[str, Matcher] = {"chunked": Matcher(), "single": SingleMatcher()}
DEFAULT_MATCHER = MATCHERS["chunked"]


def chosen_matcher(name: str | None) -> Matcher | None:
    """Give the matcher that `name` or else the environment names, or None if neither does."""
    name = name or os.environ.get("ALIAS_TUI_MATCHER")
    if name and name not in MATCHERS:
        raise UserError(f'There is no matcher "{name}". Choose {" or ".join(MATCHERS)}.')
    return MATCHERS[name] if name else None
