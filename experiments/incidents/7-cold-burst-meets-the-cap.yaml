# How large a cold burst fits under `concurrency`?
#
# It caps pods, not requests: 5 pods of 60 slots take 300 calls, and the executor answers 429 to the rest. The
# router retries for 15 s before a client sees that. A few retries do get in, because each new pod takes one
# request more than requestsPerPod from the queue, which leaves room on the last.
description: A cold burst meets Fission's concurrency cap
model: fission-1.27
function:
  serviceTime: 40s
  startTime: 5s
  fission: {requestsPerPod: 60, poolsize: 6, specializationTime: 110ms}
load: {burst: 300}
sweep:
  load.burst: [300, 360]
  function.fission.concurrency: [5, 6]
replications: 3
