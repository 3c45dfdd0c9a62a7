# Does the system recover from a 5 s stall, with and without client retries?
#
# The pods run at 70%. During the stall requests queue, and the pods cannot tell that their callers have
# left. Without retries the backlog drains. With three attempts every timeout comes back twice, so the pods
# get twice what they can serve, all of it too late, and the outage outlives its cause.
description: A retry storm outlives the stall that started it
model: go-proxy
proxy:
  cpu: {cores: 2}
  transport: {maxIdleConnsPerHost: 100}
function:
  pods: 4
  workers: 2
  serviceTime: {exponential: 20ms}
  cancelQueued: false
load:
  rate: 280
  duration: 90s
  timeout: 1s
  retries: {attempts: 3, backoff: 100ms, jitter: 0.5}
events:
  - {at: 20s, stall: pods, duration: 5s}
phases:
  - {name: before, duration: 20s}
  - {name: stall, duration: 25s}
  - {name: after, duration: 45s}
sweep:
  load.retries.attempts: [1, 3]
replications: 3
