"""Records how far off each known miss is now: `python calibration/accept_misses.py [STUDY...]`.

Read the diff: it shows which have grown.
"""

import json
import sys

from sim.files import write_atomically
from sim.fitting.validate.studies import ACCEPTED_MISSES, find_studies
from sim.fitting.validate.validation import validate
from sim.runner import Runner


def main(names):
    with Runner() as runner:
        results = validate(find_studies(names), runner)
    accepted = json.loads(ACCEPTED_MISSES.read_bytes())
    for result in results:
        accepted |= {file.stem: {} for file in result.study.files}
        for each in result.figures:
            stated = each.figure.measurement.score.misses.get(each.figure.metric)
            if each.verdict not in ("miss", "known miss"):
                if stated:
                    print(f"{each.file}: {each.name} now passes; take it out of `misses`")
            elif each.compared.simulated is not None and (stated or result.study.cause_of(each.name)):
                accepted[each.file][each.name] = float(f"{each.compared.simulated:.4g}")
            else:
                print(f"{each.file}: {each.name} misses; mend it, or give its cause")
    kept = {file: misses for file, misses in accepted.items() if misses}
    write_atomically(ACCEPTED_MISSES, json.dumps(kept, indent=2) + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])
