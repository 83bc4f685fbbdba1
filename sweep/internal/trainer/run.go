package trainer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"rlsweep/internal/child"
	"rlsweep/rl"
)

// maxReportBytes bounds what a runaway program can make this one hold.
const maxReportBytes = 256 << 20

// Run starts the program, and returns the episodes that it reported, also after an error.
func (s *Settings) Run(ctx context.Context, request Request) ([]rl.Episode, error) {
	arguments, err := s.arguments(request)
	if err != nil {
		return nil, err
	}
	process, err := child.Start(ctx, child.Command{
		Args:    arguments,
		Timeout: time.Duration(s.Timeout * float64(time.Second)), TimeoutKey: timeoutKey,
	})
	if err != nil {
		return nil, err
	}
	defer process.Close()
	if err := process.Send(request); err != nil {
		return nil, err
	}
	process.CloseInput()

	episodes, err := readEpisodes(process)
	switch n := len(episodes); {
	case err != nil:
	case n == 0:
		err = process.Fail(errors.New("reported no episode; have it print a line like " + exampleLine + " for each"))
	case n < request.Episodes:
		err = process.Fail(fmt.Errorf("reported %d of the %d episodes asked for; have it play them all, or take episodes out of the grid", n, request.Episodes))
	case request.Episodes > 0:
		episodes = episodes[:request.Episodes] // so that it is ranked on the same footing as others
	}
	return episodes, err
}

func readEpisodes(process *child.Process) (episodes []rl.Episode, err error) {
	previous, since, size, sum := rl.Episode{Index: -1}, time.Now(), 0, 0.0
	for {
		line, err := process.ReadLine()
		if errors.Is(err, io.EOF) {
			return episodes, nil
		} else if err != nil {
			return episodes, err
		}
		if size += len(line); size > maxReportBytes {
			return episodes, process.Fail(fmt.Errorf("reported over %d MiB, the limit; report fewer episodes or metrics", maxReportBytes>>20))
		}
		if previous, err = parseEpisode(line, previous, time.Since(since).Seconds()); err != nil {
			return episodes, process.Fail(err)
		}
		if sum += previous.Return; math.IsInf(sum, 0) {
			return episodes, process.Fail(fmt.Errorf("%w: the returns up to episode %d have no finite sum", rl.ErrDiverged, previous.Index))
		}
		episodes, since = append(episodes, previous), time.Now()
	}
}
