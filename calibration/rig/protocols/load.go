package main

import (
	"encoding/json"
	"io"
	"math"
	"net/http"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"
)

// A sample's times are seconds from the start of the load.
type sample struct {
	sent, firstByte, ended float64
	ok                     bool
	connections            int
}

// load sends until the run's end, waits for what is in flight, and prints its results as one line of JSON.
func load(r run) {
	client := &http.Client{Transport: transport(r), Timeout: clientTimeout}
	began := time.Now()
	now := func() float64 { return time.Since(began).Seconds() }
	sleepUntil := func(second float64) { time.Sleep(time.Until(began.Add(seconds(second)))) }
	var lock sync.Mutex
	var samples []sample
	send := func() {
		s := sample{sent: now()}
		if response, err := client.Get("http://" + r.Next); err == nil {
			s.firstByte = now()
			s.connections, _ = strconv.Atoi(response.Header.Get(busyHeader))
			_, err = io.Copy(io.Discard, response.Body)
			response.Body.Close()
			s.ok = err == nil && response.StatusCode == http.StatusOK
		}
		s.ended = now()
		lock.Lock()
		defer lock.Unlock()
		samples = append(samples, s)
	}

	var running sync.WaitGroup
	for number := range r.Clients {
		running.Go(func() {
			sleepUntil(rampSeconds * float64(number) / float64(r.Clients))
			for now() < r.Seconds {
				send()
			}
		})
	}
	running.Go(func() {
		for number := range int(r.Rate * r.Seconds) {
			sleepUntil(float64(number) / r.Rate)
			running.Go(send)
		}
	})
	sleepUntil(r.Warmup)
	before, from := readCounters(r), now()
	sleepUntil(r.Seconds)
	after, to := readCounters(r), now()
	running.Wait()

	measured := summarize(r, samples)
	measured["proxy_cpu_cores"] = (after.CPUSeconds - before.CPUSeconds) / (to - from)
	measured["dials"] = float64(after.Dials)
	must(json.NewEncoder(os.Stdout).Encode(measured))
}

func readCounters(r run) (read counters) {
	response, err := (&http.Client{Timeout: clientTimeout}).Get("http://" + r.Next + "/counters")
	must(err)
	defer response.Body.Close()
	must(json.NewDecoder(response.Body).Decode(&read))
	return read
}

// summarize uses the simulator's meanings: times are of requests sent after the warm-up, and goodput is of
// those that ended between the warm-up and the end.
func summarize(r run, samples []sample) map[string]float64 {
	measured := map[string]float64{}
	times := map[string][]float64{}
	for _, s := range samples {
		if s.ok && r.Warmup <= s.ended && s.ended < r.Seconds {
			measured["goodput"] += 1 / (r.Seconds - r.Warmup)
		}
		if s.sent < r.Warmup {
			continue
		}
		measured["requests"]++
		measured["connections_peak"] = max(measured["connections_peak"], float64(s.connections))
		if s.ok {
			times["ok"] = append(times["ok"], 1000*(s.ended-s.sent))
			times["ttfb"] = append(times["ttfb"], 1000*(s.firstByte-s.sent))
		} else {
			measured["failures"]++
		}
	}
	for name, ms := range times {
		slices.Sort(ms)
		for _, each := range ms {
			measured[name+"_mean_ms"] += each / float64(len(ms))
		}
		measured[name+"_p50_ms"] = ms[int(math.Ceil(0.5*float64(len(ms))))-1]
		measured[name+"_p99_ms"] = ms[int(math.Ceil(0.99*float64(len(ms))))-1]
	}
	return measured
}
