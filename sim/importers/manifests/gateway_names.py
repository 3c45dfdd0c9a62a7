"""The names under which each kind of ingress gateway is installed."""

from dataclasses import dataclass

from sim.schema.proxy import GatewayKind


@dataclass(frozen=True)
class Installation:
    deployment: str
    container: str
    namespace: str


INSTALLED: dict[GatewayKind, Installation] = {
    "kourier": Installation("3scale-kourier-gateway", "kourier-gateway", "kourier-system"),
    "istio": Installation("istio-ingressgateway", "istio-proxy", "istio-system"),
}
KIND_OF_DEPLOYMENT = {each.deployment: kind for kind, each in INSTALLED.items()}
