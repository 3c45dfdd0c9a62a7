package main

import (
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"
)

// Fission's router has these buckets, and these names for its metrics.
var bounds = []float64{0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10}

const labels = `function_namespace="default",function_name="rig",path="/",method="GET",code="200"`

type histogram struct {
	sync.Mutex
	within     [11]int
	count      int
	sumSeconds float64
}

func (h *histogram) observe(seconds float64) {
	h.Lock()
	defer h.Unlock()
	h.count++
	h.sumSeconds += seconds
	for index, bound := range bounds {
		if seconds <= bound {
			h.within[index]++
		}
	}
}

func (h *histogram) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	h.Lock()
	defer h.Unlock()
	w.Header().Set("Content-Type", "text/plain; version=0.0.4")
	fmt.Fprintf(w, "fission_function_calls_total{%s} %d\n", labels, h.count)
	for index, bound := range bounds {
		fmt.Fprintf(w, "fission_function_overhead_seconds_bucket{%s,le=\"%g\"} %d\n", labels, bound, h.within[index])
	}
	fmt.Fprintf(w, "fission_function_overhead_seconds_bucket{%s,le=\"+Inf\"} %d\n", labels, h.count)
	fmt.Fprintf(w, "fission_function_overhead_seconds_sum{%s} %g\n", labels, h.sumSeconds)
	fmt.Fprintf(w, "fission_function_overhead_seconds_count{%s} %d\n", labels, h.count)
}

func proxy(listen, target, idle int) error {
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: loopback(target)})
	forward.Transport = &http.Transport{MaxIdleConnsPerHost: idle}
	var latencies histogram
	routes := http.NewServeMux()
	routes.Handle("/metrics", &latencies)
	routes.HandleFunc("/", func(w http.ResponseWriter, request *http.Request) {
		began := time.Now()
		forward.ServeHTTP(w, request)
		latencies.observe(time.Since(began).Seconds())
	})
	return http.ListenAndServe(loopback(listen), routes)
}

func loopback(port int) string { return fmt.Sprintf("127.0.0.1:%d", port) }
