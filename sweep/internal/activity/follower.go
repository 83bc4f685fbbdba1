package activity

import (
	"rlsweep/results"
	"rlsweep/rl"
)

// Follower is told how this process's go at a job is getting on. It is all that
// a job's training, by a built-in agent or a user's program, asks of its run.
type Follower interface {
	Ended(rl.Episode)
	Stepped(steps int)
	// Resuming comes before each start of the training, with the attempts that it goes on from.
	Resuming(earlier []results.Attempt)
	// Attempts returns those, and this one so far.
	Attempts() []results.Attempt
	// Saving keeps the process from ending, until done is told if the job got further than ever.
	Saving() (done func(further bool))
	// Interrupted reports whether the run is being stopped, which the job's programs may hear of first.
	Interrupted() bool
	Note(text string)
}
