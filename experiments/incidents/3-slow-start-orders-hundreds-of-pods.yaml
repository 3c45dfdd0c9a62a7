# Why does a load that two pods can serve get over 300?
#
# Requests that wait for the first pod count as concurrency. In 25 s some 2,500 pile up, and the autoscaler
# orders a pod for every seven. Panic then holds that peak for a minute. A maximum contains the overshoot but not
# the wait; a minimum of two removes both.
description: A slow start from zero turns a small load into hundreds of pods
model: knative-1.23
ingress: {kind: istio}  # Kourier would show the autoscaler only 1,024 of them, and answer 503 past twice that
function:
  pods: 0
  startTime: 25s
  serviceTime: 100ms
  knative: {containerConcurrency: 10}
load: {rate: 100, duration: 150s}
sweep:
  function.knative.min-scale: [0, 2]
  function.knative.max-scale: [0, 10]
replications: 3
