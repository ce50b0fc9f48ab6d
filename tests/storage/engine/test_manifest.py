"""Reading an installed engine's curve."""

import pytest

from alias_tui.errors import FileError
from alias_tui.model.curve import Curve
from alias_tui.storage.engine.manifest import read_manifest
from tests.files import write


def manifest(tmp_path, a):
    return write(tmp_path / "manifest.json", f'{{"calibration": {{"en": {{"a": {a}, "b": -3}}}}}}')


def test_each_language_lane_has_its_own_curve(tmp_path):
    assert read_manifest(manifest(tmp_path, 10), "en") == Curve(10, -3, "deployed")
    with pytest.raises(FileError, match=r"calibration\.multi"):
        read_manifest(manifest(tmp_path, 10), "multi")


@pytest.mark.parametrize("a", ["1e-320", "1e-39", "0", "-1", "NaN", "1e999"])
def test_a_slope_that_gives_no_bar_is_refused(tmp_path, a):
    with pytest.raises(FileError, match="finite"):
        read_manifest(manifest(tmp_path, a), "en")


def test_a_coefficient_that_is_no_number_is_named_with_its_line(tmp_path):
    path = write(tmp_path / "m.json", '{"calibration": {\n"en": {"a": "n/a", "b": -3}}}')
    with pytest.raises(FileError, match=r':2: has no numbers .* at "a"'):
        read_manifest(path, "en")
