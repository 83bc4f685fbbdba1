package child

// ID is the keeper's process id. The program and all that it starts run below it.
func (p *Process) ID() int { return p.pid }
