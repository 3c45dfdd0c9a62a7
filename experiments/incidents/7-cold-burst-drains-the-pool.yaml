# Why does a burst of first calls time out while the router is idle?
#
# Each call needs a pod of its own, and a pool of 3 supplies three every 5 s: 18 calls get one within the 28 s
# that they may wait, and 12 do not. A pool of 5 serves all 30, the last after 25 s, and a pool of 30 starts
# them all at once. The router's retries are off here; with them, a call that timed out joins the line again.
description: A cold burst drains Fission's warm pool
model: fission-1.27
fission:
  router: {rpc: {retries: 0}}
  executor: {podReadyTimeout: 28s}
function:
  serviceTime: 40s
  startTime: 5s
  fission: {requestsPerPod: 1, concurrency: 500, specializationTime: 110ms}
load: {burst: 30}
sweep:
  function.fission.poolsize: [3, 5, 30]
replications: 3
