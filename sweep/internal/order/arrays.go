package order

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"rlsweep/slurm"
)

// Placed is an order that went to Slurm, or was about to.
type Placed struct {
	Order
	ID string // of its array; nothing if sbatch's answer was lost
}

// All returns a run folder's orders, oldest first. Two may have one id, since
// clusters can share a folder and ids wrap round.
func All(runDir string) (orders []Placed, err error) {
	entries, err := os.ReadDir(root(runDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		o := Order{filepath.Join(root(runDir), entry.Name())}
		id, err := os.ReadFile(o.path(idFile))
		if err != nil && entry.IsDir() && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if err == nil || exists(o.path(settingsFile)) {
			orders = append(orders, Placed{o, strings.TrimSpace(string(id))})
		}
	}
	return orders, nil
}

// Submitted returns a run folder's orders by their arrays' job ids. If Slurm has
// used an id twice, it belongs to the later order.
func Submitted(runDir string) (map[string]Order, error) {
	all, err := All(runDir)
	orders := map[string]Order{}
	for _, o := range all {
		if o.ID != "" {
			orders[o.ID] = o.Order
		}
	}
	return orders, err
}

// SaveID records which array carries the order out.
func (o Order) SaveID(id string) error { return publishText(o.path(idFile), id+"\n") }

// Sign records how to know the order's array, if not by its script: it may be
// the user's own, or a site's wrapper may have handed Slurm a copy.
func (o Order) Sign(task slurm.Task) error {
	if !ownedByUser(task) || task.Runs(o.Script()) || exists(o.path(signatureFile)) {
		return nil
	}
	return publishText(o.path(signatureFile), o.signature(task))
}

// signature includes the folder, since the array does no work for a copy of it.
func (o Order) signature(task slurm.Task) string {
	dir, _ := filepath.Abs(o.Dir)
	dir, _ = filepath.EvalSymlinks(dir) // a folder that is gone matches nothing
	return task.Signature() + "\n" + dir + "\n"
}

// Owns reports whether a task carries this order out, and does not merely have its id.
func (o Placed) Owns(task slurm.Task) bool {
	if task.Array != o.ID {
		return false
	}
	if signature, err := os.ReadFile(o.path(signatureFile)); err == nil {
		return string(signature) == o.signature(task)
	}
	return task.Runs(o.Script()) || o.Adopted() && ownedByUser(task) // an older array has no signature
}

// Adopted reports whether the array is one that the user submitted, with --array.
func (o Placed) Adopted() bool { return strings.HasSuffix(o.Dir, "-"+o.ID) }

func ownedByUser(task slurm.Task) bool { return task.User == strconv.Itoa(os.Getuid()) }
