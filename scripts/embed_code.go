package scripts

import "embed"

// Hook holds the folder hook, the package that a job's Python loads at its start. It notes which files are used, and serves the held ones.
//
//go:embed hook/*.py
var Hook embed.FS

// Locate is the Python program that prints where modules and editable installs lie.
//
//go:embed locate.py
var Locate string
