"""The curve that turns a cosine into a probability, and which curve is used when."""

import math
from dataclasses import dataclass, replace
from typing import Literal, Self

from alias_tui.errors import FileError
from alias_tui.storage import places
from alias_tui.storage.engine import Deployed, read_manifest
from alias_tui.evaluation.calibration import FEWEST_OF_A_CLASS, FEWEST_ROWS, Fit
from alias_tui.embedding.model import LANES, Model
from alias_tui.text import counted

# The engine's published English fit, and the multilingual fit of the same probes.
DEFAULTS = {"en": (26.66, -7.81), "multi": (17.25, -5.95)}
_SAME_BAR, _SAME_SLOPE = 0.005, 0.05

Source = Literal["fitted", "separable", "given", "deployed", "default"]


@dataclass(frozen=True)
class Curve:
    a: float
    b: float
    source: Source
    firing_at: float = 0.5  # The probability at which a way fires: a setting of the engine.

    @property
    def bar(self) -> float:
        return (self._firing_logit - self.b) / self.a

    def with_bar(self, bar: float) -> Self:
        return replace(self, b=self._firing_logit - self.a * bar)

    @property
    def _firing_logit(self) -> float:
        chance = min(max(self.firing_at, 1e-12), 1 - 1e-12)
        return math.log(chance / (1 - chance))

    def probability(self, cosine: float) -> float:
        return (1 + math.tanh((self.a * cosine + self.b) / 2)) / 2

    def __str__(self) -> str:
        return f"a = {self.a:.2f}, b = {self.b:.2f}, bar {self.bar:.3f}"


@dataclass(frozen=True)
class Curves:
    """The curves on offer besides the fit of the probes."""

    model: Model
    fixed: Curve | None = None  # Asked for by a flag, and used whatever the probes say.
    deployed: Curve | None = None
    manifest_fault: str | None = None
    firing_at: float = 0.5
    for_project: bool = False  # The engine never fits a project's own probes.
    trusts_any_fit: bool = False  # As when a version 1 baseline was recorded.

    @classmethod
    def find(
        cls, model: Model, given: tuple[float, float] | None, manifest: Deployed | None
    ) -> Self:
        """With no `manifest`, the installed engine's is kept for comparison and as a fallback."""
        found, fault = manifest, None
        if not found and model.hub_name == LANES[model.lane] and places.engine_manifest().exists():
            try:
                found = read_manifest(places.engine_manifest(), model.lane)
            except FileError as error:
                fault = str(error)
        deployed = Curve(found.a, found.b, "deployed") if found else None
        fixed = Curve(*given, "given") if given else deployed if manifest else None
        return cls(model, fixed, deployed, fault)

    def choose(self, fit: Fit) -> Curve:
        own = None if self.distrust(fit) else self.of_fit(fit)
        curve = self.fixed or own or self.deployed or Curve(*DEFAULTS[self.model.lane], "default")
        return replace(curve, firing_at=self.firing_at)

    def of_fit(self, fit: Fit) -> Curve | None:
        if fit.separable and fit.bar is not None:
            slope = DEFAULTS[self.model.lane][0]
            return Curve(slope, -slope * fit.bar, "separable", self.firing_at)
        if fit.refusal is None and fit.a is not None and fit.b is not None:
            return Curve(fit.a, fit.b, "fitted", self.firing_at)
        return None

    def distrust(self, fit: Fit) -> str | None:
        """Why the fit is only shown, whatever it says."""
        if not fit.n or self.trusts_any_fit:
            return None
        if self.for_project:
            return "A project's own probes never move the curve, as in the engine."
        if fit.is_too_small:
            return (
                f"The fit of {counted(fit.n, 'probe')} is not used: it takes {FEWEST_ROWS}, with "
                f"{FEWEST_OF_A_CLASS} of each label."
            )
        return None

    def notes(self, fit: Fit) -> list[str]:
        """What someone reading the scores must know about the curve behind them."""
        curve = self.choose(fit)
        warning = None if self.for_project and not self.trusts_any_fit else fit.warning
        notes = [note for note in (self.manifest_fault, warning, self.distrust(fit)) if note]
        if curve.source == "separable":
            notes.append("Probabilities borrow the default curve's slope.")
        elif curve.source != "fitted" and not self.fixed:
            why = "Scoring" if fit.n else "No calibration probes, so scoring"
            notes.append(f"{why} with the {curve.source} curve: {curve}.")
        if curve.source == "default" and self.model.hub_name != LANES[self.model.lane]:
            notes.append(f"That curve was not made for {self.model.short_name}.")
        return notes

    def drift(self, fit: Fit) -> str | None:
        """How the deployed curve differs from the refitted one, if it does."""
        if not self.deployed or self.distrust(fit) or fit.refusal or fit.a is None or fit.b is None:
            return None
        refitted = Curve(fit.a, fit.b, "fitted")
        same_bar = abs(refitted.bar - self.deployed.bar) <= _SAME_BAR
        if same_bar and math.isclose(refitted.a, self.deployed.a, rel_tol=_SAME_SLOPE):
            return None
        return (
            f"The deployed curve ({self.deployed}) differs from the refitted one ({refitted}). "
            "The engine takes up new probes when it is rebuilt."
        )
