"""The same seed gives the same result, compiled or interpreted, with any number of jobs."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from sim.compiled import why_interpreted

ROOT = Path(__file__).parents[1]
EVERYTHING = """
model: {model}
hosts: {{node: {{cores: 2}}}}
network: {{clientRtt: {{uniform: [0.2ms, 1ms]}}, podRtt: 0.1ms}}
proxy:
  replicas: 2
  host: node
  cpu: {{cores: 2, limit: 300m, perRequest: {{exponential: 1ms}}, perDial: 200us}}
function: {{count: 2, pods: 2, workers: 2, startTime: 1s, serviceTime: {{p50: 9ms, p99: 80ms}}}}
load:
  rate: 100
  stages: [{{duration: 6s, target: 400}}]
  timeout: 500ms
  tenants: {{spread: zipf}}
  retries: {{attempts: 2, backoff: 50ms, jitter: 1}}
events: [{{at: 2s, kill: proxy}}, {{at: 4s, stall: pods, duration: 700ms}}]
replications: 3
"""


@pytest.mark.skipif(bool(why_interpreted()), reason="there is no compiled engine to compare with")
@pytest.mark.parametrize("model", ["go-proxy", "fission-main", "knative-1.23"])
def test_engine_and_jobs_change_nothing_but_the_seed_does(model, sim):
    Path("e.yaml").write_text(EVERYTHING.format(model=model))
    words = ["run", "e.yaml", "--json"]
    compiled, reseeded = (json.loads(sim(*words, *more)[1]) for more in ([], ["--set", "seed=2"]))
    changes = {
        "ROUTERSIM_ENGINE": "interpreted",
        "ROUTERSIM_CACHE": "off",
        "PYTHONHASHSEED": "random",
        "PYTHONPATH": str(ROOT),
    }
    command = [sys.executable, "-m", "sim", *words, "--jobs", "2"]
    interpreted = json.loads(subprocess.check_output(command, env=os.environ | changes))
    assert (compiled["engine"], interpreted["engine"]) == ("compiled", "interpreted")
    assert compiled["points"] == interpreted["points"] != reseeded["points"]
