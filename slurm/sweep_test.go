//go:build slurm

package slurm_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// quickGrid has real agents' jobs that take milliseconds.
func quickGrid(seeds int) string {
	return fmt.Sprintf("name: quick\nseeds: %d\nparams: {env: CartPole-v1, agent: random, episodes: [3, 30]}\n", seeds)
}

// heldGrid has one job for each seed, of a trainer that a test can hold up. Being
// of equal cost, they are dealt to tasks in turn, and each task takes its own in order.
func heldGrid(seeds int) string {
	return fmt.Sprintf("name: held\nseeds: %d\nparams: {agent: command, command: [./train.sh, '{seed}', '{episodes}', '1'], episodes: 2}\n", seeds)
}

func (c checkout) hold(seeds ...int) {
	for _, seed := range seeds {
		c.write("hold/"+strconv.Itoa(seed), "")
	}
}

func (c checkout) release() { c.check(os.RemoveAll(c.path("hold"))) }

// starts returns the seed of each time that the trainer was started, sorted.
func (c checkout) starts() (seeds []int) {
	for line := range strings.Lines(c.read("starts")) {
		seed, err := strconv.Atoi(strings.Fields(line)[0])
		c.check(err)
		seeds = append(seeds, seed)
	}
	slices.Sort(seeds)
	return seeds
}

func (c checkout) awaitStarts(seeds ...int) {
	c.Helper()
	c.await(fmt.Sprint("the trainer has started for ", seeds), func() bool { return len(c.starts()) >= len(seeds) })
	c.expectStarts(seeds...)
}

func (c checkout) expectStarts(seeds ...int) {
	c.Helper()
	if got := c.starts(); !slices.Equal(got, seeds) {
		c.Fatalf("the trainer was started for seeds %v, want %v", got, seeds)
	}
}

func (c checkout) awaitStatus(target, counts string) {
	c.Helper()
	c.await("status says "+counts, func() bool { return strings.Contains(c.run("bin/sweep status "+target), counts) })
}

// submit returns the id of the first array that sweep submit queues.
func (c checkout) submit(args string) string {
	c.Helper()
	return c.find(`Submitted array (\d+)`, c.run("bin/sweep submit "+args))
}

func (c checkout) find(pattern, text string) string {
	c.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		c.Fatalf("no %s in:\n%s", pattern, text)
	}
	return match[1]
}

// rows returns a run folder's table, without its timings.
func (c checkout) rows(dir string) []string {
	c.Helper()
	c.run("rm -f rows.csv; bin/sweep export --to rows.csv " + dir)
	table, err := csv.NewReader(strings.NewReader(c.read("rows.csv"))).ReadAll()
	c.check(err)
	var rows []string
	for _, record := range table[1:] {
		for i, column := range table[0] {
			if column == "play_seconds" || column == "train_seconds" {
				record[i] = ""
			}
		}
		rows = append(rows, strings.Join(record, ","))
	}
	slices.Sort(rows)
	return rows
}

// expectLocalRows checks run folders against a run of grid.yaml without Slurm.
func (c checkout) expectLocalRows(dirs ...string) {
	c.Helper()
	c.run("bin/sweep run grid.yaml --out local")
	want := c.rows("local")
	for _, dir := range dirs {
		if got := c.rows(dir); len(got) == 0 || !slices.Equal(got, want) {
			c.Errorf("the %d rows of %s are not the %d of a local run", len(got), dir, len(want))
		}
	}
}
