// Package scripts holds the Python that ships inside the binary.
package scripts

import "embed"

// GymBridge holds the folder gym_bridge, the package that serves Gymnasium environments.
//
//go:embed gym_bridge/*.py
var GymBridge embed.FS

// Policy holds the folder policy, the package that plays checkpoints with NumPy alone.
//
//go:embed policy/*.py
var Policy embed.FS

// Versions is the Python program that prints the versions of Python and its RL packages.
//
//go:embed versions.py
var Versions string
