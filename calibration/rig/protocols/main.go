// Records Go's reverse proxy over h2c and with streamed responses, on loopback. See README.md.
package main

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// A run is one point, with its length. Each child process gets it as JSON.
type run struct {
	point
	Seconds, Warmup float64
	Next            string // the address that this process calls
}

const proxyCore, loadCore = "0", "1"

func main() {
	if len(os.Args) == 3 && roles[os.Args[1]] != nil {
		var r run
		must(json.Unmarshal([]byte(os.Args[2]), &r))
		// No child outlives its run, whatever becomes of the recorder.
		time.AfterFunc(seconds(r.Seconds)+2*clientTimeout, func() { os.Exit(1) })
		roles[os.Args[1]](r)
		return
	}
	out := flag.String("o", "points.csv", "the CSV to write")
	repeats := flag.Int("repeats", 3, "runs of each point")
	length := flag.Float64("seconds", 7, "the length of a run, its warm-up included")
	warmup := flag.Float64("warmup", 2, "the leading seconds that are left out")
	only := flag.String("only", "", "a regular expression for the points to record")
	flag.Parse()
	if *warmup < rampSeconds || *length <= *warmup || *length > 60 {
		log.Fatalf("write a warm-up of at least %d s, and a longer run of at most 60 s", rampSeconds)
	}
	chosen, err := regexp.Compile(*only)
	must(err)
	rows := [][]string{columns}
	// A point's repeats lie minutes apart, so that a noisy spell spoils at most one of them.
	for repeat := range *repeats {
		for _, p := range points {
			if chosen.MatchString(p.ID) {
				rows = append(rows, record(run{point: p, Seconds: *length, Warmup: *warmup}, repeat))
				log.Println(strings.Join(rows[len(rows)-1], " "))
			}
		}
	}
	file, err := os.Create(*out)
	must(err)
	must(csv.NewWriter(file).WriteAll(rows))
	must(file.Close())
}

var roles = map[string]func(run){"backend": backend, "proxy": proxy, "load": load}

var results = []string{
	"requests", "failures", "goodput", "ok_mean_ms", "ok_p50_ms", "ok_p99_ms",
	"ttfb_mean_ms", "ttfb_p50_ms", "ttfb_p99_ms", "proxy_cpu_cores", "connections_peak", "dials",
}

var columns = append([]string{
	"id", "repeat", "protocol", "clients", "rate_rps", "service_mean_ms", "sigma", "chunks", "per_chunk_ms",
	"per_active_ms", "burn_us", "kill_at_s", "ramp_s", "duration_s", "warmup_s", "timeout_s",
}, results...)

// record starts new processes, so that every run begins with empty pools.
func record(r run, repeat int) []string {
	address, stopBackend := start("backend", loadCore, r)
	defer stopBackend()
	r.Next = address
	address, stopProxy := start("proxy", proxyCore, r)
	defer stopProxy()
	r.Next = address
	report, stopLoad := start("load", loadCore, r)
	defer stopLoad()
	var measured map[string]float64
	must(json.Unmarshal([]byte(report), &measured))
	row := []string{r.ID, fmt.Sprint(repeat), r.Protocol}
	for _, setting := range []any{
		r.Clients, r.Rate, r.ServiceMs, sigma, r.Chunks, perChunkMs, perActiveMs, burn.Microseconds(),
		r.killAt(), rampSeconds, r.Seconds, r.Warmup, clientTimeout.Seconds(),
	} {
		row = append(row, fmt.Sprint(setting))
	}
	for _, name := range results {
		row = append(row, fmt.Sprintf("%.5g", measured[name]))
	}
	return row
}

// start runs this program in a role, on one core, and returns the first line that it prints.
func start(role, core string, r run) (line string, stop func()) {
	self, err := os.Executable()
	must(err)
	settings, err := json.Marshal(r)
	must(err)
	child := exec.Command("taskset", "-c", core, self, role, string(settings))
	child.Env = append(os.Environ(), "GOMAXPROCS=1")
	child.Stderr = os.Stderr
	output, err := child.StdoutPipe()
	must(err)
	must(child.Start())
	line, err = bufio.NewReader(output).ReadString('\n')
	must(err)
	return strings.TrimSpace(line), func() {
		child.Process.Kill()
		child.Wait()
	}
}

// serve listens on a free port of the loopback interface, and prints its address.
func serve(server *http.Server) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	server.Protocols = new(http.Protocols)
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetUnencryptedHTTP2(true)
	fmt.Println(listener.Addr())
	must(server.Serve(listener))
}

// transport speaks only the run's protocol, and never closes an idle connection.
func transport(r run) *http.Transport {
	protocols := new(http.Protocols)
	protocols.SetHTTP1(r.Protocol == "http1")
	protocols.SetUnencryptedHTTP2(r.Protocol == "h2c")
	return &http.Transport{Protocols: protocols, MaxIdleConnsPerHost: 1000}
}

func seconds(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
