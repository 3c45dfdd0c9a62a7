package main

import (
	"context"
	"io"
	"math"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

type connection struct {
	socket   *net.TCPConn
	requests atomic.Int64
}

type connectionKey struct{}

// busyHeader tells the load how many of the proxy's connections carried a request when its own arrived.
const busyHeader = "Busy-Connections"

// backend sleeps for the service time, and then writes each chunk after a sleep of its own.
func backend(r run) {
	var lock sync.Mutex
	var connections []*connection // oldest first
	var streams, busyConnections atomic.Int64

	resetOldest := func() {
		lock.Lock()
		defer lock.Unlock()
		for _, each := range connections {
			if each.requests.Load() > 0 {
				each.socket.SetLinger(0)
				each.socket.Close()
				return
			}
		}
	}
	// The first request marks the start of the load.
	scheduleKill := sync.OnceFunc(func() {
		if r.Kill {
			time.AfterFunc(seconds(r.killAt()), resetOldest)
		}
	})
	handle := func(w http.ResponseWriter, request *http.Request) {
		scheduleKill()
		own := request.Context().Value(connectionKey{}).(*connection)
		if own.requests.Add(1) == 1 {
			busyConnections.Add(1)
		}
		defer func() {
			if own.requests.Add(-1) == 0 {
				busyConnections.Add(-1)
			}
		}()
		w.Header().Set(busyHeader, strconv.FormatInt(busyConnections.Load(), 10))
		time.Sleep(seconds(lognormal(r.ServiceMs) / 1000))
		io.WriteString(w, "ok\n")
		if r.Chunks == 0 {
			return
		}
		streams.Add(1)
		defer streams.Add(-1)
		due := time.Now() // kept apart from the clock, so that the overshoots of the sleeps do not add up
		for range max(1, int(math.Round(lognormal(float64(r.Chunks))))) {
			if http.NewResponseController(w).Flush() != nil {
				return
			}
			due = due.Add(seconds((perChunkMs + perActiveMs*float64(streams.Load())) / 1000))
			time.Sleep(time.Until(due))
			io.WriteString(w, "data: token\n\n")
		}
	}
	serve(&http.Server{
		Handler: http.HandlerFunc(handle),
		ConnContext: func(ctx context.Context, socket net.Conn) context.Context {
			lock.Lock()
			defer lock.Unlock()
			connections = append(connections, &connection{socket: socket.(*net.TCPConn)})
			return context.WithValue(ctx, connectionKey{}, connections[len(connections)-1])
		},
	})
}

func lognormal(mean float64) float64 {
	return mean * math.Exp(sigma*rand.NormFloat64()-sigma*sigma/2)
}
