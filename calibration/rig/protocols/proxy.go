package main

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"syscall"
	"time"
)

// counters are what the proxy answers at /counters.
type counters struct {
	CPUSeconds float64
	Dials      int64
}

// proxy spins for `burn`, and then forwards through httputil.ReverseProxy.
func proxy(r run) {
	var dials atomic.Int64
	pool := transport(r)
	pool.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		dials.Add(1)
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: r.Next})
	forward.Transport = pool
	forward.ErrorLog = log.New(io.Discard, "", 0)

	routes := http.NewServeMux()
	routes.HandleFunc("/", func(w http.ResponseWriter, request *http.Request) {
		for began := time.Now(); time.Since(began) < burn; {
		}
		forward.ServeHTTP(w, request)
	})
	routes.HandleFunc("/counters", func(w http.ResponseWriter, _ *http.Request) {
		var usage syscall.Rusage
		must(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		used := time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		json.NewEncoder(w).Encode(counters{used.Seconds(), dials.Load()})
	})
	serve(&http.Server{Handler: routes})
}
