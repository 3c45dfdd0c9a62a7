// The Go proxy and the load generator that record.py puts in front of an application server. See README.md.
package main

import (
	"flag"
	"log"
	"os"
	"time"
)

func main() {
	role := flag.String("role", "", "proxy or load")
	listen := flag.Int("listen", 0, "proxy: its port")
	target := flag.Int("target", 0, "the loopback port that it calls")
	idle := flag.Int("idle", 32, "proxy: MaxIdleConnsPerHost")
	clients := flag.Int("clients", 0, "load: the clients of a closed loop")
	rate := flag.Float64("rate", 0, "load: Poisson arrivals a second, if there are no clients")
	length := flag.Duration("duration", 6*time.Second, "how long the load sends, or the proxy lives")
	warmup := flag.Duration("warmup", time.Second, "load: the leading time that is left out")
	flag.Parse()
	switch *role {
	case "proxy":
		time.AfterFunc(*length, func() { os.Exit(0) })
		log.Fatal(proxy(*listen, *target, *idle))
	case "load":
		load(*target, *clients, *rate, *length, *warmup)
	default:
		log.Fatal("write -role proxy or -role load")
	}
}
