package bench_test

import (
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/drydock/drydock/test/synth"
)

// program is a command, and the times that it took.
type program struct {
	args, env []string
	dir       string
	fails     bool
	seconds   []float64
}

func (p *program) command() *exec.Cmd {
	cmd := exec.Command(p.args[0], p.args[1:]...)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

func (p *program) run(b *testing.B) (output string) {
	printed, err := p.command().CombinedOutput()
	if (err != nil) != p.fails {
		b.Fatalf("%v: %v\n%s", p.args, err, printed)
	}
	return string(printed)
}

func (p *program) time(b *testing.B) {
	began := time.Now()
	p.run(b)
	p.seconds = append(p.seconds, time.Since(began).Seconds())
}

func (p *program) median() float64 { return slices.Sorted(slices.Values(p.seconds))[len(p.seconds)/2] }

// inRounds times each program once in every round, so that a busy moment weighs on all alike.
func inRounds(b *testing.B, programs ...*program) {
	for b.Loop() {
		for _, p := range programs {
			p.time(b)
		}
	}
}

// sideBySide is inRounds after a round that fills jsii's cache.
func sideBySide(b *testing.B, programs ...*program) {
	for _, p := range programs {
		p.run(b)
	}
	inRounds(b, programs...)
}

// peakMegabytes samples the memory of the app and its Node processes together, counting a shared page once.
func (p *program) peakMegabytes(b *testing.B) float64 {
	cmd := p.command()
	synth.Must(b, cmd.Start())
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	var peak uint64
	for {
		select {
		case err := <-ended:
			synth.Must(b, err)
			return float64(peak) * 1024 / 1e6
		case <-time.After(10 * time.Millisecond):
			peak = max(peak, kibibytes(&process.Process{Pid: int32(cmd.Process.Pid)}))
		}
	}
}

func kibibytes(p *process.Process) (total uint64) {
	if maps, err := p.MemoryMaps(true); err == nil { // or it has just ended
		total = (*maps)[0].Pss
	}
	children, _ := p.Children() // likewise
	for _, child := range children {
		total += kibibytes(child)
	}
	return total
}
