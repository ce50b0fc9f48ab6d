"""Which curve is used: one that a flag gives, the fit, the deployed one, or the engine's own."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from alias_tui.embedding.model import Model
from alias_tui.errors import FileError
from alias_tui.evaluation.calibration import FEWEST_OF_A_CLASS, FEWEST_ROWS, Fit
from alias_tui.model.curve import Curve
from alias_tui.storage import places
from alias_tui.storage.engine.manifest import read_manifest
from alias_tui.text import counted

PROJECT_FIT_NOTE = "A project's own probes never move the curve, as in the engine."
# The English curves are the engine's of July and of October 2026. The multilingual curve is a fit
# of the probes of July.
_ENGLISH_DEFAULTS = {"single": (26.66, -7.81), "chunked": (18.3, -5.81)}
_MULTILINGUAL_DEFAULT = (17.25, -5.95)
_SAME_BAR = 0.005
_SAME_SLOPE = 0.05


@dataclass(frozen=True)
class CurveChoice:
    model: Model
    # A flag asked for this curve, so it is used whatever the probes say.
    fixed: Curve | None = None
    deployed: Curve | None = None
    manifest_fault: str | None = None
    # The remaining fields are set for each workspace that is scored.
    matcher_id: str = "chunked"
    fire_probability: float = 0.5
    is_for_project: bool = False

    @classmethod
    def find(cls, model: Model, given: tuple[float, float] | None, manifest: Path | None) -> Self:
        """With no manifest named, the installed engine's is kept to compare and fall back on."""
        deployed, fault = None, None
        if manifest:
            deployed = read_manifest(manifest, model.lane)
        elif model.is_engine_model and places.engine_manifest().exists():
            try:
                deployed = read_manifest(places.engine_manifest(), model.lane)
            except FileError as error:
                fault = str(error)
        fixed = Curve(*given, "given") if given else deployed if manifest else None
        return cls(model, fixed, deployed, fault)

    @property
    def default(self) -> Curve:
        if self.model.lane == "multi":
            return Curve(*_MULTILINGUAL_DEFAULT, "default")
        return Curve(*_ENGLISH_DEFAULTS[self.matcher_id], "default")

    def choose(self, fit: Fit) -> Curve:
        fitted = None if self.reason_to_ignore(fit) else self.curve_of(fit)
        curve = self.fixed or fitted or self.deployed or self.default
        return replace(curve, fire_probability=self.fire_probability)

    def curve_of(self, fit: Fit) -> Curve | None:
        """Give the curve that a fit makes, or None if the engine would refuse the fit."""
        if fit.separable and fit.bar is not None:
            slope = self.default.a
            return Curve(slope, -slope * fit.bar, "separable", self.fire_probability)
        if fit.refusal is None and fit.a is not None and fit.b is not None:
            return Curve(fit.a, fit.b, "fitted", self.fire_probability)
        return None

    def reason_to_ignore(self, fit: Fit) -> str | None:
        """Say why a fit is only shown and never scored with, whatever its figures are."""
        if not fit.n:
            return None
        if self.is_for_project:
            return PROJECT_FIT_NOTE
        if fit.is_too_small:
            return (
                f"The fit of {counted(fit.n, 'probe')} is not used: it takes {FEWEST_ROWS}, with "
                f"{FEWEST_OF_A_CLASS} of each label."
            )
        return None

    def notes(self, fit: Fit) -> list[str]:
        """List what someone who reads the scores must know about the curve behind them."""
        curve = self.choose(fit)
        warning = None if self.is_for_project else fit.warning
        notes = list(filter(None, (self.manifest_fault, warning, self.reason_to_ignore(fit))))
        if curve.source == "separable":
            notes.append("Probabilities borrow the default curve's slope.")
        elif curve.source != "fitted" and not self.fixed:
            opening = "Scoring" if fit.n else "No calibration probes, so scoring"
            notes.append(f"{opening} with the {curve.source} curve: {curve}.")
        if curve.source == "default" and not self.model.is_engine_model:
            notes.append(f"That curve was not made for {self.model.short_name}.")
        return notes

    def drift(self, fit: Fit) -> str | None:
        """Say how the deployed curve differs from the refitted one, if it does."""
        refitted = None if self.reason_to_ignore(fit) else self.curve_of(fit)
        if not self.deployed or not refitted or fit.separable:
            return None
        deployed = replace(self.deployed, fire_probability=self.fire_probability)
        has_same_bar = abs(refitted.bar - deployed.bar) <= _SAME_BAR
        if has_same_bar and math.isclose(refitted.a, deployed.a, rel_tol=_SAME_SLOPE):
            return None
        return (
            f"The deployed curve ({deployed}) differs from the refitted one ({refitted}). "
            "The engine takes up new probes when it is rebuilt."
        )
