"""One random stream for each source of randomness, derived from the seed, the replication and its name."""

import hashlib
import math
from collections.abc import Callable
from typing import Any, final

from sim.engine.draws import Draws
from sim.schema.distribution import Distribution

Sampler = Callable[[Any, int], Any]


@final
class _Stream:
    """One named random stream, whose generator is made on first use."""

    def __init__(self, identity: str, sample: Sampler) -> None:
        self._identity = identity
        self._sample = sample
        self._generator: Any = None

    def fill(self, count: int) -> Any:
        if self._generator is None:
            from numpy.random import default_rng

            digest = hashlib.sha256(self._identity.encode(errors="replace")).digest()
            self._generator = default_rng(int.from_bytes(digest, "big"))
        return self._sample(self._generator, count)


@final
class Streams:
    """Makes the random streams of one run. The same name gives the same stream in every set-up."""

    def __init__(self, seed: int, replication: int) -> None:
        self._prefix = f"{seed}/{replication}/"

    def uniform(self, name: str) -> Draws:
        return self._draws(name, 0.5, lambda generator, count: generator.random(count))

    def exponential(self, name: str, mean: float) -> Draws:
        return self._draws(name, mean, lambda generator, count: generator.exponential(mean, count))

    def weighted(self, name: str, weights: list[float]) -> Draws:
        """Draws indexes of `weights` in proportion to each weight, as floats."""
        import numpy

        sums = numpy.cumsum(weights)
        edges = sums[:-1] / sums[-1]
        return self._draws(
            name, 0.0, lambda generator, count: edges.searchsorted(generator.random(count), "right") * 1.0
        )

    def counts(self, name: str, mean: int, sigma: float) -> Draws:
        """Whole numbers from 1 up, as floats: a rounded lognormal with this mean."""
        if sigma == 0.0:
            return Draws(float(mean))
        mu = math.log(mean) - sigma * sigma / 2
        return self._draws(
            name, float(mean), lambda generator, count: generator.lognormal(mu, sigma, count).round().clip(1)
        )

    def durations(self, name: str, shape: Distribution) -> Draws:
        if shape.exponential:
            return self.exponential(name, shape.exponential)
        moments = shape.log_moments
        if moments is not None:
            mu, sigma = moments
            return self._draws(
                name, shape.mean, lambda generator, count: generator.lognormal(mu, sigma, count)
            )
        if shape.uniform is not None:
            low, high = shape.uniform
            return self._draws(name, shape.mean, lambda generator, count: generator.uniform(low, high, count))
        if shape.samples is not None:
            import numpy

            values = numpy.array(shape.samples)
            return self._draws(name, shape.mean, lambda generator, count: generator.choice(values, count))
        return Draws(shape.mean)

    def _draws(self, name: str, mean: float, sample: Sampler) -> Draws:
        return Draws(mean, _Stream(self._prefix + name, sample).fill)
