description: Fission v1.26.0, which is v1.27.0 but answers 500 at the concurrency cap
model: fission-1.27
fission:
  router:
    capStatus: 500               # the retry library hid the executor's 429 until 482a22dd
