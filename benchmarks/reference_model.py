"""The model that every simulator here runs: 100 clients, a 2-core proxy, 40 pods of 2 workers and a pool."""

CLIENTS = 100
CORES = 2
PODS = 40
WORKERS = 2
MAX_IDLE_PER_HOST = 4
CLIENT_RTT = 0.0003
POD_RTT = 0.0001
REQUEST_CPU = 0.00059
DIAL_CPU = 0.0001
DIAL_TIME = 0.001
MEAN_SERVICE = 0.02


def as_settings(seconds):
    return {
        "network": {"clientRtt": f"{CLIENT_RTT}s", "podRtt": f"{POD_RTT}s"},
        "proxy": {
            "cpu": {"cores": CORES, "perRequest": f"{REQUEST_CPU}s", "perDial": f"{DIAL_CPU}s"},
            "transport": {
                "maxIdleConns": 0,
                "maxIdleConnsPerHost": MAX_IDLE_PER_HOST,
                "dialTime": f"{DIAL_TIME}s",
            },
        },
        "function": {"pods": PODS, "workers": WORKERS, "serviceTime": {"exponential": f"{MEAN_SERVICE}s"}},
        "load": {"clients": CLIENTS, "duration": f"{seconds}s"},
    }
