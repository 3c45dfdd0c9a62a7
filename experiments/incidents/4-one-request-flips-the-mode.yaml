# Why does a nearly idle service keep switching between the activator and its pods?
#
# Two pods of 100 leave exactly the target burst capacity of 200 to spare. One request tips that below zero and
# puts the activator in the path; six idle seconds take it out. With 211 or -1 it stays in, and with 0 it stays out.
description: One request flips the activator in and out of the path
model: knative-1.23
function:
  serviceTime: 200ms
  knative: {min-scale: 2, target-burst-capacity: 200}
load: {rate: 0.05, arrivals: even, duration: 10m}
sweep:
  function.knative.target-burst-capacity: [200, 211, -1, 0]
replications: 1
