model: knative-1.23
network: {podRtt: 600ms}
function: {pods: 0, serviceTime: 10ms}
load: {burst: 1}
replications: 1
thresholds:
  - failures == 1
