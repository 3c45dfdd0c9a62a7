description: Fission at 29bc8644, between v1.25 and v1.26, with the index on and a connection per request
model: fission-1.26
fission:
  router:
    sharedTransport: false       # until ece5ee80
    endpointSliceCache:
      mode: "on"                 # RFC-0002's "gates on"; the chart's default was still off
      quarantineTTL: 0s          # none until 291d37b7
  executor:
    adoptExistingResources: true # RFC-0002's restart of the executor had an adopt pass
