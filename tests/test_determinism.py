"""The same seed gives the same result, compiled or interpreted, with any number of jobs."""

import json
import os
import subprocess
import sys

import pytest

from sim.compiled import why_interpreted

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


def run(file, *options, **environment):
    command = [sys.executable, "-m", "sim", "run", str(file), "--json", *options]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)
    return json.loads(done.stdout)


@pytest.mark.skipif(bool(why_interpreted()), reason="there is no compiled engine to compare with")
@pytest.mark.parametrize("model", ["go-proxy", "fission-main", "knative-1.23"])
def test_engine_and_jobs_change_nothing_but_the_seed_does(model, tmp_path):
    file = tmp_path / "everything.yaml"
    file.write_text(EVERYTHING.format(model=model))
    compiled = run(file, "--jobs", "1", PYTHONHASHSEED="1")
    interpreted = run(file, "--jobs", "2", ROUTERSIM_ENGINE="interpreted", PYTHONHASHSEED="2")
    assert (compiled["engine"], interpreted["engine"]) == ("compiled", "interpreted")
    assert compiled["points"] == interpreted["points"]
    assert compiled["points"] != run(file, "--set", "seed=2")["points"]
