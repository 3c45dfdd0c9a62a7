"""Makes `python -m sim` the `sim` command."""

from sim.cli import main

if __name__ == "__main__":
    main()
