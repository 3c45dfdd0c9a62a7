package main

import "time"

// What all points share.
const (
	sigma         = 0.25 // of the logarithm, of both the service time and the number of chunks
	perChunkMs    = 20.0
	perActiveMs   = 0.05
	burn          = 500 * time.Microsecond // so that the proxy saturates before the load's core does
	rampSeconds   = 1                      // over which a closed loop's clients start
	clientTimeout = 10 * time.Second
)

// A point is a closed loop of Clients, or an open loop of Rate evenly spaced requests a second.
type point struct {
	ID        string
	Protocol  string // on both sides of the proxy
	Clients   int
	Rate      float64
	ServiceMs float64 // the mean time to the first byte
	Chunks    int     // their mean number; 0 for a response in one piece
	Kill      bool    // whether the backend resets its oldest busy connection, once
}

var points = []point{
	{ID: "h2c-c10", Protocol: "h2c", Clients: 10, ServiceMs: 40},
	{ID: "h2c-c40", Protocol: "h2c", Clients: 40, ServiceMs: 40},
	{ID: "h2c-c100", Protocol: "h2c", Clients: 100, ServiceMs: 40},
	{ID: "h2c-r1000", Protocol: "h2c", Rate: 1000, ServiceMs: 40},
	{ID: "h2c-slow-c240", Protocol: "h2c", Clients: 240, ServiceMs: 500},
	{ID: "h2c-slow-c600", Protocol: "h2c", Clients: 600, ServiceMs: 500},
	{ID: "h2c-slow-r800", Protocol: "h2c", Rate: 800, ServiceMs: 500},
	{ID: "h2c-kill-c400", Protocol: "h2c", Clients: 400, ServiceMs: 500, Kill: true},
	{ID: "http1-kill-c400", Protocol: "http1", Clients: 400, ServiceMs: 500, Kill: true},
	{ID: "h2c-stream-c100", Protocol: "h2c", Clients: 100, ServiceMs: 50, Chunks: 25},
	{ID: "h2c-stream-c300", Protocol: "h2c", Clients: 300, ServiceMs: 50, Chunks: 25},
	{ID: "h2c-stream-r200", Protocol: "h2c", Rate: 200, ServiceMs: 50, Chunks: 25},
	{ID: "http1-stream-c300", Protocol: "http1", Clients: 300, ServiceMs: 50, Chunks: 25},
	{ID: "http1-stream-r200", Protocol: "http1", Rate: 200, ServiceMs: 50, Chunks: 25},
}

// killAt is the middle of the measured time, or 0 for no kill.
func (r run) killAt() float64 {
	if !r.Kill {
		return 0
	}
	return (r.Warmup + r.Seconds) / 2
}
