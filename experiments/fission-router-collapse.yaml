# Does a busy router recover from a short pause, and which settings decide that?
#
# The first dial's deadline of 50 ms runs while the dial waits for the router's CPU. After a pause of 200 ms, the
# requests that have piled up all need connections, their dials time out, the healthy pod is quarantined, and every
# request then asks the executor for a new pod. A longer deadline prevents that. With a second core the storm still
# starts, but it passes. Nearer the knee the deadline needs a larger idle pool beside it; `sim capacity` finds both.
description: One router at 80% of its knee, and the settings that let it survive a pause
model: fission-rig
proxy: {host: null}
function:
  host: null
  pods: 1
  fission: {requestsPerPod: 100000}
load: {rate: 3000, duration: 15s, timeout: 5s}
events: [{at: 3s, stall: proxy, duration: 200ms}]
sweep:
  proxy.cpu.cores: [1, 2]
  fission.router.roundTrip.timeout: [50ms, 5s]
replications: 3
