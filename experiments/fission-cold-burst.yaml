# How large must the warm pool be for a cold burst to start within 5 s?
#
# Every simultaneous first call takes a pod, whatever requestsPerPod is, and the pool refills in waves of its
# own size. So the last of N calls waits (N / poolsize - 1) pod starts, rounded up.
description: A cold burst against pool size
model: fission-1.27
function:
  serviceTime: 200ms
  startTime: {lognormal: {mean: 3s, sigma: 0.15}}
  fission: {requestsPerPod: 10}
load: {burst: 10}
sweep:
  function.fission.poolsize: [3, 5, 10, 20, 40]
  load.burst: [10, 40]
