package physics

// Ending is what an environment has to say of an episode that is over.
type Ending struct {
	Metrics map[string]float64 // for the episode's row; is_success also fills its success
	Return  *float64           // the task's own, if the rewards were scaled on their way to the agent
}

// EndingOf asks an environment that has the method Ending() Ending about its last step.
// It sees through wrappers as [Find] does.
func EndingOf(env Env) Ending {
	if teller, ok := Find[interface{ Ending() Ending }](env); ok {
		return teller.Ending()
	}
	return Ending{}
}
