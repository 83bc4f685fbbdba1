package remote

import (
	"context"

	"rlsweep/physics"
)

// Spread says how a job's Gymnasium environments are laid out over processes.
type Spread struct {
	Processes int  // the most that hold them; 0 for one for each environment
	Unforked  bool // each process imports the environment's code itself
}

// Settings returns s, for one job. If s is a Gymnasium environment, the instances that are
// open at the same time are spread as asked, and their Python comes from the pool.
func (p *Pool) Settings(s physics.Settings, spread Spread) physics.Settings {
	if own, ok := s.(*settings); ok && own.gym {
		return &crew{settings: own, pool: p, spread: spread}
	}
	return s
}

// crew is the processes of one job. They end when the last of its environments is closed.
type crew struct {
	*settings
	pool   *Pool
	spread Spread

	parents      []*parent
	workers      []*worker
	opened, open int // environments
}

func (c *crew) Open(ctx context.Context, maxSteps int) (physics.Env, error) {
	c.open++
	w, err := c.nextWorker(ctx)
	var l *lane
	if err == nil {
		l, err = openLane(c, w, maxSteps)
	}
	if err != nil {
		c.leave()
		return nil, err
	}
	c.opened++
	return l, nil
}

// nextWorker deals the environments out in turn.
func (c *crew) nextWorker(ctx context.Context) (*worker, error) {
	if c.spread.Processes > 0 && len(c.workers) == c.spread.Processes {
		return c.workers[c.opened%len(c.workers)], nil
	}
	if len(c.parents) == 0 || !c.forks() {
		p, err := c.pool.lend(ctx, c.settings)
		if err != nil {
			return nil, err
		}
		c.parents = append(c.parents, p)
	}
	w, err := startWorker(c.parents[len(c.parents)-1], c.forks(), c.timed().Timeout)
	if err != nil {
		return nil, err
	}
	c.workers = append(c.workers, w)
	return w, nil
}

func (c *crew) forks() bool { return c.parents[0].forks && !c.spread.Unforked }

// sendSteps sets every worker going before any is waited for.
func (c *crew) sendSteps() {
	for _, w := range c.workers {
		w.sendSteps()
	}
}

func (c *crew) leave() {
	if c.open--; c.open > 0 {
		return
	}
	for _, w := range c.workers {
		w.channel.Close()
	}
	for _, p := range c.parents {
		c.pool.takeBack(p)
	}
	c.parents, c.workers, c.opened = nil, nil, 0
}
