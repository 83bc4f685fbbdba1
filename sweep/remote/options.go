package remote

import "rlsweep/physics"

// Options returns the tree that an environment of this package will be sent,
// which the caller may change, and nil for any other environment.
func Options(of physics.Settings) map[string]any {
	if s, ok := of.(*settings); ok {
		return s.options
	}
	return nil
}
