"""Reading the curve that an installed engine recorded in its manifest."""

from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.model.curve import Curve, is_rising_curve
from alias_tui.storage.files.json_text import parse_object
from alias_tui.storage.files.reading import read_text


def read_manifest(path: Path, language_lane: str) -> Curve:
    manifest = parse_object(read_text(path), path)
    key = f"calibration.{language_lane}"
    try:
        coefficients = manifest["calibration"][language_lane]
        a, b = float(coefficients["a"]), float(coefficients["b"])
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise FileError(path, f"has no numbers a and b in {key}", 1) from error
    if not is_rising_curve(a, b):
        raise FileError(path, f"{key} needs a above 0, and a finite b and bar", 1)
    return Curve(a, b, "deployed")
