"""Shortcuts for tests that run the simulator on a mapping, with no files and no model."""

from itertools import chain
from statistics import fmean

from sim.control.drivers.calls import CALLS
from sim.schema.experiment import Experiment
from sim.simulation import Simulation, simulate


def experiment(**sections):
    return Experiment.model_validate(sections)


def run_once(timeline=False, **sections):
    return simulate(experiment(**sections), timeline=timeline)


def mean_metrics(subject, replications):
    outcomes = [simulate(subject, replication) for replication in range(replications)]
    return {
        name: fmean(values)
        for name in outcomes[0].metrics
        if (values := [o.metrics[name] for o in outcomes if o.metrics[name] is not None])
    }


def spares(stack):
    return stack._slots[: stack.length]


def let_settle(simulation, seconds):
    """Work whose caller left goes on. An abandoned POST waits while the cluster is full, so room is lent."""
    env, nodes, lent = simulation.env, simulation._world.nodes, 10_000
    env.run(env.now + seconds)
    held = [request for request in simulation._world.site.requests if request.held]
    if held and nodes.wanted:
        assert all(request._hang_up is not None for request in held)
        nodes._make_room(lent)
        env.run(env.now + seconds)
        nodes.room -= lent


def assert_conserved(subject, settle=400.0):
    """Runs it; then every request has ended once, its time is accounted for, and nothing is left taken."""
    simulation = Simulation(subject)
    outcome = simulation.run()
    world, platform = simulation._world, simulation._platform
    stretches = simulation._meter.stretches
    tallies = [tally for each in stretches for (load, _), tally in each.tallies.items() if load != CALLS]
    sent = sum(tally.sent for tally in tallies)
    assert sent == world.traffic.in_flight.arrivals
    assert sent == sum(tally.endings for tally in tallies)
    assert sent == sum(tally.ok.count + tally.rejected.count + tally.unanswered.count for tally in tallies)
    assert outcome.metrics["failures"] == sum(error.count for error in outcome.errors.values())
    mean_ms = outcome.metrics["mean_ms"] or 0.0
    assert abs(sum(outcome.stages_ms.values()) - mean_ms) <= 1e-5 + 1e-6 * mean_ms

    let_settle(simulation, settle)
    site = world.site
    spare_requests = [request for each in world.sites for request in spares(each.spare_requests)]
    spare_visits = [visit for each in world.sites for visit in spares(each.spare_visits)]
    assert len(spare_requests) == len(set(spare_requests)) == len(site.requests)
    assert len(spare_visits) == len(set(spare_visits)) == len(site.visits)
    assert all(simulation.traffic(name).in_flight == 0 for name in world.call_sites)
    for pods in chain.from_iterable(platform.functions.revisions.values()):
        assert all(memory.held.level == 0 for memory in pods.memory.values())
    assert site.queued() == platform.queued() == 0
    for pod in platform.functions.census.live:
        assert (pod.present, pod.breaker_taken, pod.bypassed.level) == (0, 0, 0)
        assert all(process.working == 0 for process in pod.listener.processes)
        assert pod.streams is None or pod.streams.open_streams == 0
    for load in simulation._loads:
        assert load.generator.channels is None or load.generator.channels.streams_held() == 0
    gateways = platform.ingress.gateways
    for replica in [*platform.proxies.census.live, *(gateways.census.live if gateways else ())]:
        assert replica.present == 0
        assert all(route is None or route.slots_held() == 0 for route in replica.routes)
        hosts = replica.transport.upstreams.values()
        shared = sum(host.idle_count() for host in hosts if host.backend.multiplexed)
        assert replica.transport.connections == replica.transport.idle.waiting.length + shared
        assert all(host.permits == host.idle_count() for host in hosts)
    return outcome


def findings(result):
    """The findings of an outcome or a point, by name."""
    return {finding.name: finding for finding in result.findings}
