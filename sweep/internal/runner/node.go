package runner

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"rlsweep/sweep/internal/plan"
)

// deviceVariables list the GPUs that a process may use. On AMD nodes Slurm may set only the last.
var deviceVariables = []string{"CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"}

// devicesVariable is the one by which GPUs are shared out. The others count within ROCR's list,
// so if several are set, only one may be narrowed.
func devicesVariable() string {
	for _, name := range deviceVariables {
		if os.Getenv(name) != "" {
			return name
		}
	}
	return deviceVariables[0]
}

func visibleDevices() string { return os.Getenv(devicesVariable()) }

// node shares out the process's CPUs and GPUs among running jobs, and numbers those.
type node struct {
	cpus    int
	devices []string

	mu     sync.Mutex
	places []*place      // by slot; nil where free
	freed  chan struct{} // closed and replaced as a job leaves
}

// place is what a running job has of the node.
type place struct {
	plan.Share
	slot    int
	devices []string
	leave   func() // gives it up, with its worker; may be called again
}

// newNode takes a list of devices as CUDA does, to which -1 ends it.
func newNode(cpus int, visible string) *node {
	n := &node{cpus: cpus, freed: make(chan struct{})}
	for device := range strings.SplitSeq(visible, ",") {
		if device = strings.TrimSpace(device); strings.HasPrefix(device, "-") || device == "NoDevFiles" { // as Slurm has it for none
			break
		} else if device != "" && !slices.Contains(n.devices, device) {
			n.devices = append(n.devices, device)
		}
	}
	return n
}

// check refuses a job that would not have its GPUs even alone.
func (n *node) check(s plan.Share) error {
	if s.GPUs <= float64(len(n.devices)) {
		return nil
	}
	return fmt.Errorf("gpus_per_job is %v, and %s lists %d; list this machine's GPUs there, like 0,1, or ask Slurm for them, like --gres=gpu:%.0f",
		s.GPUs, devicesVariable(), len(n.devices), math.Ceil(s.GPUs))
}

// take waits until a job that passed check fits beside those under way.
func (n *node) take(ctx context.Context, s plan.Share) (_ *place, release func(), err error) {
	for {
		n.mu.Lock()
		p, freed := n.seat(s), n.freed
		n.mu.Unlock()
		if p != nil {
			return p, func() { n.release(p) }, nil
		}
		select {
		case <-freed:
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
	}
}

// seat gives a job the devices with the least load, or returns nil if it does not fit.
func (n *node) seat(s plan.Share) *place {
	const rounding = 1e-9
	cpus, load := min(s.CPUs, n.cpus), map[string]float64{}
	for _, other := range n.places {
		if other != nil {
			cpus += min(other.CPUs, n.cpus)
			for _, device := range other.devices {
				load[device] += min(other.GPUs, 1)
			}
		}
	}
	free := slices.DeleteFunc(slices.Clone(n.devices), func(device string) bool { return load[device]+min(s.GPUs, 1) > 1+rounding })
	slices.SortStableFunc(free, func(a, b string) int { return cmp.Compare(load[a], load[b]) })
	wanted := int(math.Ceil(s.GPUs))
	if cpus > n.cpus || len(free) < wanted {
		return nil
	}
	if !slices.Contains(n.places, nil) {
		n.places = append(n.places, nil)
	}
	p := &place{Share: s, slot: slices.Index(n.places, nil), devices: free[:wanted]}
	n.places[p.slot] = p
	return p
}

func (n *node) release(p *place) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.places[p.slot] = nil
	close(n.freed)
	n.freed = make(chan struct{})
}

// variables tell the job's programs of their place. The user's own beat the defaults.
func (p *place) variables() (defaults, variables []string) {
	variables = []string{"SWEEP_SLOT=" + strconv.Itoa(p.slot)}
	if p.GPUs > 0 {
		variables = append(variables, devicesVariable()+"="+strings.Join(p.devices, ","))
	}
	if p.CPUs > 0 {
		defaults = []string{"OMP_NUM_THREADS=" + strconv.Itoa(p.CPUs)}
	}
	return defaults, variables
}
