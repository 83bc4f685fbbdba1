// Package remote plays environments that run in another process.
//
// A user's own program speaks the line protocol of docs/own-environment.md: one JSON object
// a line, and one reply to each request. Each of its environments is a process (client.go).
// [Server] is the other end of that protocol.
//
// A Gymnasium environment goes through the bridge, whose Python is in scripts/gym_bridge.
// It is built to cost little more than the environment itself:
//
//   - A parent (parent.go) is a Python that has imported the environment's code. A [Pool]
//     keeps parents from one job to the next, and lends each to one job at a time.
//   - A worker (worker.go) is a fork of a parent. It lives for one job, so no job sees what
//     another left behind. If the imports cannot be forked, the parent itself is the worker.
//   - A lane (lane.go) is one environment in a worker. Steps that were begun together go to a
//     worker in one binary frame (frames.go), and come back in one. So do the steps
//     for which an agent holds its action (hold.go).
//   - A crew (crew.go) is the workers of one job. Its [Spread] says how many there are.
package remote
