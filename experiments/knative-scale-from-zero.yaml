# A burst hits a revision at zero pods. How long does it wait, and does activation-scale help?
#
# The first request wakes the autoscaler at once, but it counts as a load of one, so one pod starts. The rest are
# ordered at the next tick, up to 2 s later. activation-scale orders several with the first. That saves about 2 s
# whatever the start time, so it matters most where pods start quickly.
description: Scale from zero under a burst, by start time and activation scale
model: knative-1.23
function:
  pods: 0
  serviceTime: {lognormal: {mean: 200ms, sigma: 0.3}}
  knative: {containerConcurrency: 10, max-scale: 100}
load: {burst: 1000, start: 100ms}
sweep:
  function.startTime: [1s, 3s, 10s]
  function.knative.activation-scale: [1, 10, 50]
