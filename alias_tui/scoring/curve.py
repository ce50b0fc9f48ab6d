"""The curve that turns a cosine into a probability, and which curve is used when."""

import math
from dataclasses import dataclass
from typing import Literal, Self

from alias_tui.errors import FileError
from alias_tui.files import places
from alias_tui.files.engine import Deployed, read_manifest
from alias_tui.scoring.calibration import Fit
from alias_tui.scoring.model import LANES, Model

CLOSE_CALL = 0.02
# The engine's published English fit, and the multilingual fit of the same probes.
DEFAULTS = {"en": (26.66, -7.81), "multi": (17.25, -5.95)}
_SAME_BAR, _SAME_SLOPE = 0.005, 0.05

Source = Literal["fitted", "separable", "given", "deployed", "default"]


@dataclass(frozen=True)
class Curve:
    a: float
    b: float
    source: Source

    @property
    def bar(self) -> float:
        return -self.b / self.a

    def probability(self, cosine: float) -> float:
        return (1 + math.tanh((self.a * cosine + self.b) / 2)) / 2

    def fires(self, cosine: float) -> bool:
        return bool(cosine >= self.bar)

    def is_close(self, cosine: float) -> bool:
        return bool(abs(cosine - self.bar) <= CLOSE_CALL)

    def __str__(self) -> str:
        return f"a = {self.a:.2f}, b = {self.b:.2f}, bar {self.bar:.3f}"


@dataclass(frozen=True)
class Curves:
    """The curves on offer besides the fit of the probes."""

    model: Model
    fixed: Curve | None = None  # Asked for by a flag, and used whatever the probes say.
    deployed: Curve | None = None
    manifest_fault: str | None = None

    @classmethod
    def find(
        cls, model: Model, given: tuple[float, float] | None, manifest: Deployed | None
    ) -> Self:
        """With no `manifest`, the installed engine's is kept for comparison and as a fallback."""
        found, fault = manifest, None
        if not found and model.name == LANES[model.lane] and places.engine_manifest().exists():
            try:
                found = read_manifest(places.engine_manifest(), model.lane)
            except FileError as error:
                fault = str(error)
        deployed = Curve(found.a, found.b, "deployed") if found else None
        fixed = Curve(*given, "given") if given else deployed if manifest else None
        return cls(model, fixed, deployed, fault)

    def choose(self, fit: Fit) -> Curve:
        if self.fixed:
            return self.fixed
        a, b = DEFAULTS[self.model.lane]
        if fit.separable and fit.bar is not None:
            return Curve(a, -a * fit.bar, "separable")
        if fit.refusal is None and fit.a is not None and fit.b is not None:
            return Curve(fit.a, fit.b, "fitted")
        return self.deployed or Curve(a, b, "default")

    def notes(self, fit: Fit) -> list[str]:
        """What someone reading the scores must know about the curve behind them."""
        curve = self.choose(fit)
        notes = [note for note in (self.manifest_fault, fit.warning) if note]
        if curve.source == "separable":
            notes.append("Probabilities borrow the default curve's slope.")
        elif curve.source != "fitted" and not self.fixed:
            why = "Scoring" if fit.n else "No calibration probes, so scoring"
            notes.append(f"{why} with the {curve.source} curve: {curve}.")
        if curve.source == "default" and self.model.name != LANES[self.model.lane]:
            notes.append(f"That curve was not made for {self.model.short_name}.")
        return notes

    def drift(self, fit: Fit) -> str | None:
        """How the deployed curve differs from the refitted one, if it does."""
        if not self.deployed or fit.refusal or fit.a is None or fit.b is None:
            return None
        refitted = Curve(fit.a, fit.b, "fitted")
        same_bar = abs(refitted.bar - self.deployed.bar) <= _SAME_BAR
        if same_bar and math.isclose(refitted.a, self.deployed.a, rel_tol=_SAME_SLOPE):
            return None
        return (
            f"The deployed curve ({self.deployed}) differs from the refitted one ({refitted}). "
            "The engine takes up new probes when it is rebuilt."
        )
