// An application for Node: it waits as for a database, and then compresses a page of varying size.
const http = require("node:http");
const zlib = require("node:zlib");

const rows = Array.from({ length: 4000 }, (_, id) => ({ id, name: `item ${(id * 7919) % 1009}`, price: id / 7 }));
const exponential = (mean) => -mean * Math.log(1 - Math.random());

http
  .createServer((_, response) => {
    setTimeout(() => {
      const page = rows.slice(0, 300 + exponential(500));
      response.end(String(zlib.gzipSync(JSON.stringify(page)).length));
    }, 4 + exponential(8));
  })
  .listen(process.env.PORT, "127.0.0.1");
