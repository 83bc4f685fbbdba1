package slurm

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// config is the cluster's settings, by name.
type config map[string]string

func readConfig(ctx context.Context) (config, error) {
	answer, err := ask(ctx, "scontrol", "show", "config")
	return parseConfig(answer), err
}

func parseConfig(answer string) config {
	settings := config{}
	for line := range strings.Lines(answer) {
		if name, value, ok := strings.Cut(line, "="); ok {
			settings[strings.TrimSpace(name)] = strings.TrimSpace(value)
		}
	}
	return settings
}

// DefaultMaxTasks is the limit on an array where a site has set none of its own.
const DefaultMaxTasks = 1001

// MaxTasks returns the size of the largest array from index 0 that the cluster takes.
func MaxTasks(ctx context.Context) (int, error) {
	settings, err := readConfig(ctx)
	if err != nil {
		return 0, err
	}
	return settings.maxTasks()
}

var maxArrayTasks = regexp.MustCompile(`(?i)\bmax_array_tasks=(\d+)`)

func (c config) maxTasks() (int, error) {
	limit, _ := strconv.Atoi(c["MaxArraySize"])
	if match := maxArrayTasks.FindStringSubmatch(c["SchedulerParameters"]); match != nil {
		tasks, _ := strconv.Atoi(match[1])
		limit = min(limit, tasks)
	}
	if limit < 1 {
		return 0, fmt.Errorf("this cluster takes no job arrays (MaxArraySize = %s); call sweep run from a batch script instead", c["MaxArraySize"])
	}
	return limit, nil
}
