"""Production history: fetched from Prometheus or saved from it, and turned into loads and measurements."""
