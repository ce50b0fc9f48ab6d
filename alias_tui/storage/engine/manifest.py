"""Reading the curve that an installed engine recorded in its manifest."""

from pathlib import Path

import msgspec

from alias_tui.errors import FileError
from alias_tui.model.curve import Curve, is_rising_curve
from alias_tui.storage.files.json_text import line_of, parse_object, schema_fault, validated
from alias_tui.storage.files.reading import read_text


class _Coefficients(msgspec.Struct):
    a: float
    b: float


class _Manifest(msgspec.Struct):
    calibration: dict[str, object] | None = None


def read_manifest(path: Path, language_lane: str) -> Curve:
    text = read_text(path)
    curves = validated(parse_object(text, path), _Manifest, text, path, "is not a manifest")
    lead = f"has no numbers a and b in calibration.{language_lane}"
    if not curves.calibration or language_lane not in curves.calibration:
        raise FileError(path, lead, 1)
    line = line_of(text, ["calibration", language_lane])
    try:
        curve = msgspec.convert(curves.calibration[language_lane], _Coefficients, strict=False)
    except msgspec.ValidationError as error:
        raise FileError(path, f"{lead}: {schema_fault(error)}", line) from error
    if not is_rising_curve(curve.a, curve.b):
        cause = f"calibration.{language_lane} needs a above 0, and a finite b and bar"
        raise FileError(path, cause, line)
    return Curve(curve.a, curve.b, "deployed")
