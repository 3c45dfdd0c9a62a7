description: Fission v1.25.0, with an executor call and a connection for each request, and the untap leak
model: fission-1.26
proxy:
  memory: {perFunction: 0}       # what was measured is the index
fission:
  router:
    sharedTransport: false       # until ece5ee80
    endpointSliceCache: {mode: "off"}        # there was no index
