"""Go's connection pool: hosts, dials and ephemeral ports."""
