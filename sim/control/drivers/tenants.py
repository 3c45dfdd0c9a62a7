"""How a load spreads over functions and their copies."""

from sim.engine.streams import Streams
from sim.path.clients.load_generator import Target, Tenants
from sim.schema.load import Load


def spread_over(targets: list[Target], load: Load, streams: Streams) -> Tenants:
    settings = load.tenants
    total = len(targets)
    hot = min(total, max(1, round(settings.hot * total)))
    if settings.spread == "even" or total == 1:
        return Tenants(targets, None)
    if settings.spread == "hot" and settings.sticky and settings.hot_share == 1:
        return Tenants(targets[:hot], None)
    if settings.spread == "zipf":
        weights = [rank**-settings.exponent for rank in range(1, total + 1)]
    elif settings.spread == "hot" and hot < total:
        weights = [settings.hot_share / hot] * hot + [(1 - settings.hot_share) / (total - hot)] * (
            total - hot
        )
    else:
        weights = [1.0] * total
    return Tenants(targets, streams.weighted(f"load.{load.name}.tenants", weights))
