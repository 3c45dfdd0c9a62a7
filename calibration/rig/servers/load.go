package main

import (
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"sync"
	"time"
)

// A report has the simulator's meanings: latency is of successes sent after the warm-up, and goodput is of
// those that ended between the warm-up and the end.
type report struct {
	Sent        int       `json:"sent"`
	Failures    int       `json:"failures"`
	Goodput     float64   `json:"goodput"`
	LatenciesMs []float64 `json:"latencies_ms"`
}

// load sends until the end, waits for what is in flight, and prints its report as JSON.
func load(target, clients int, rate float64, length, warmup time.Duration) {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 10_000}, Timeout: 20 * time.Second}
	began := time.Now()
	var lock sync.Mutex
	var result report
	send := func() {
		sent, ok := time.Since(began), false
		if response, err := client.Get("http://" + loopback(target)); err == nil {
			_, err = io.Copy(io.Discard, response.Body)
			response.Body.Close()
			ok = err == nil && response.StatusCode == http.StatusOK
		}
		ended := time.Since(began)
		lock.Lock()
		defer lock.Unlock()
		result.Sent++
		if ok && warmup <= ended && ended < length {
			result.Goodput += 1 / (length - warmup).Seconds()
		}
		if sent >= warmup && ok {
			result.LatenciesMs = append(result.LatenciesMs, 1000*(ended-sent).Seconds())
		} else if sent >= warmup {
			result.Failures++
		}
	}

	var running sync.WaitGroup
	for range clients {
		running.Go(func() {
			for time.Since(began) < length {
				send()
			}
		})
	}
	for due := 0.0; clients == 0 && due < length.Seconds(); due += rand.ExpFloat64() / rate {
		time.Sleep(time.Until(began.Add(time.Duration(due * float64(time.Second)))))
		running.Go(send)
	}
	running.Wait()
	json.NewEncoder(os.Stdout).Encode(result)
}
