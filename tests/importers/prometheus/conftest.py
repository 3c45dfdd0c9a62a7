import os
import shutil

import pytest
from importers.prometheus.made_up_cluster import open_metrics

from calibration.local_prometheus import prometheus_with


@pytest.fixture(scope="session")
def needs_prometheus():
    if not (shutil.which("prometheus") and shutil.which("promtool")):
        assert not os.environ.get("CI"), "CI is set, so these tests must run; install prometheus"
        pytest.skip("Prometheus is not installed")


@pytest.fixture(scope="session")
def url(needs_prometheus):
    with prometheus_with(open_metrics()) as address:
        yield address
