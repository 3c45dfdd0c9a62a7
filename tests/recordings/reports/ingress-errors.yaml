model: knative-1.23
function: {pods: 0, serviceTime: 5ms}
load: {burst: 1000}
replications: 1
thresholds:
  - failures > 0
