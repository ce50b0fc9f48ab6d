import pytest

from tests.evaluation.traffic.made import write_ways
from tests.projects import fake_project


@pytest.fixture
def project(tmp_path):
    return fake_project(write_ways(tmp_path / "workspace"), bar=0.2)
