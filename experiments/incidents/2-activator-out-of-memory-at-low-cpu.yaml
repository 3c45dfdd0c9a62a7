# Why is the activator killed for its memory after a quarter of an hour, while its CPU is nearly idle?
#
# The one pod finishes a request every 15 s, and 200 a second arrive. Clients leave after 1 s, but this
# activator keeps what they sent, 3.3 kB each. More memory only postpones the kill. Releasing a request when its
# client leaves, or bounding the queue, keeps memory flat. Neither gets anyone an answer.
description: An activator that keeps abandoned requests runs out of memory
model: knative-1.23
proxy:
  memory: {limit: 600M, perRequest: 3.26k}  # perRequest is fitted to the reported 15 minutes
  releaseOnDisconnect: false
function:
  serviceTime: 30s
  # In the report nothing was ever let go. The default timeouts would cap the backlog at 300 s of requests.
  knative: {containerConcurrency: 2, max-scale: 1, timeoutSeconds: 7200, responseStartTimeoutSeconds: 7200}
load: {rate: 200, method: POST, timeout: 1s, duration: 17m}
sweep:
  proxy.releaseOnDisconnect: [false, true]
  proxy.maxRequests: [null, 10000]
replications: 2
