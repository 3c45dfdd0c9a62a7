"""The reference model as one would write it in SimPy, salabim and Ciw. Each returns its latencies.

All do less than routersim: the pool is a count with no late binding, and nothing is accounted by stage.
"""

import itertools
import random

import reference_model as model


def in_simpy(seconds):
    import simpy

    env, rng, latencies = simpy.Environment(), random.Random(1), []
    cores = simpy.Resource(env, model.CORES)
    workers = [simpy.Resource(env, model.WORKERS) for _ in range(model.PODS)]
    idle = [0] * model.PODS

    def use(resource, duration):
        with resource.request() as turn:
            yield turn
            yield env.timeout(duration)

    def client():
        while True:
            sent = env.now
            yield env.timeout(model.CLIENT_RTT)
            yield from use(cores, model.REQUEST_CPU / 2)
            pod = rng.randrange(model.PODS)
            if idle[pod]:
                idle[pod] -= 1
            else:
                yield from use(cores, model.DIAL_CPU)
                yield env.timeout(model.DIAL_TIME)
            yield env.timeout(model.POD_RTT)
            yield from use(workers[pod], rng.expovariate(1 / model.MEAN_SERVICE))
            idle[pod] = min(idle[pod] + 1, model.MAX_IDLE_PER_HOST)
            yield from use(cores, model.REQUEST_CPU / 2)
            latencies.append(env.now - sent)

    for _ in range(model.CLIENTS):
        env.process(client())
    env.run(seconds)
    return latencies


def in_salabim(seconds):
    import salabim

    salabim.yieldless(False)
    env, rng, latencies = salabim.Environment(), random.Random(1), []
    cores = salabim.Resource(capacity=model.CORES, monitor=False)
    workers = [salabim.Resource(capacity=model.WORKERS, monitor=False) for _ in range(model.PODS)]
    idle = [0] * model.PODS

    class Client(salabim.Component):
        def use(self, resource, duration):
            yield self.request(resource)
            yield self.hold(duration)
            self.release(resource)

        def process(self):
            self.status.monitor(False)
            self.mode.monitor(False)
            while True:
                sent = env.now()
                yield self.hold(model.CLIENT_RTT)
                yield from self.use(cores, model.REQUEST_CPU / 2)
                pod = rng.randrange(model.PODS)
                if idle[pod]:
                    idle[pod] -= 1
                else:
                    yield from self.use(cores, model.DIAL_CPU)
                    yield self.hold(model.DIAL_TIME)
                yield self.hold(model.POD_RTT)
                yield from self.use(workers[pod], rng.expovariate(1 / model.MEAN_SERVICE))
                idle[pod] = min(idle[pod] + 1, model.MAX_IDLE_PER_HOST)
                yield from self.use(cores, model.REQUEST_CPU / 2)
                latencies.append(env.now() - sent)

    for _ in range(model.CLIENTS):
        Client()
    env.run(seconds)
    return latencies


def in_ciw(seconds):
    """Ciw has no pool, so this is a closed network of the wire, the proxy (one visit) and the pods."""
    import ciw

    others = [0.0] * (model.PODS + 1)
    network = ciw.create_network(
        arrival_distributions=[ciw.dists.Sequential([0.0, float("inf")])] + [None] * (model.PODS + 1),
        batching_distributions=[ciw.dists.Deterministic(model.CLIENTS)] * (model.PODS + 2),
        service_distributions=[
            ciw.dists.Deterministic(model.CLIENT_RTT + model.POD_RTT),
            ciw.dists.Deterministic(model.REQUEST_CPU),
            *[ciw.dists.Exponential(1 / model.MEAN_SERVICE)] * model.PODS,
        ],
        number_of_servers=[float("inf"), model.CORES, *[model.WORKERS] * model.PODS],
        routing=[
            [0.0, 1.0, *others[1:]],
            [0.0, 0.0, *[(1 - 1e-12) / model.PODS] * model.PODS],
            *[[1.0, *others]] * model.PODS,
        ],
    )
    ciw.seed(1)
    simulation = ciw.Simulation(network)
    simulation.simulate_until_max_time(seconds)
    sends = sorted((r.id_number, r.arrival_date) for r in simulation.get_all_records() if r.node == 1)
    return [end - start for (one, start), (other, end) in itertools.pairwise(sends) if one == other]
