"""Records how far off each known miss is now. Read the diff: it shows which have grown."""

import json
from collections import defaultdict

from sim.files import write_atomically
from sim.fitting.validate.studies import ACCEPTED_MISSES, find_studies
from sim.fitting.validate.validation import former_misses, validate
from sim.runner import Runner


def main():
    with Runner() as runner:
        results = validate(find_studies([]), runner)
    accepted = defaultdict(dict)
    for result in results:
        for each in result.figures:
            if each.reason and each.verdict != "pass" and each.compared.simulated is not None:
                accepted[each.file][each.name] = float(f"{each.compared.simulated:.4g}")
            elif each.verdict == "miss":
                print(f"{each.file}: {each.name} misses; mend it, or give its cause under `misses`")
    for each in former_misses(results):
        print(f"{each.file}: {each.name} now passes; take it out of `misses`")
    write_atomically(ACCEPTED_MISSES, json.dumps(accepted, indent=2) + "\n")


if __name__ == "__main__":
    main()
