import pytest
from hypothesis import HealthCheck, settings

from tests.tools import cache_variables

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    """Keeps the record of written binaries out of the real cache folder."""
    for name, value in cache_variables(tmp_path_factory.getbasetemp() / "cache").items():
        monkeypatch.setenv(name, value)
