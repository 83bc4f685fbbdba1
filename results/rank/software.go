package rank

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rlsweep/results/words"
)

// softwareWarnings names the packages whose version differs between the seeds of one config.
func (g *Group) softwareWarnings() (warnings []string) {
	mixed := map[string][]string{} // the configs, by package and versions
	for _, c := range g.Configs {
		var software []string
		for _, run := range c.WithFreshSeeds().Runs {
			software = append(software, run.software...)
		}
		slices.Sort(software)
		versions := map[string][]string{}
		for _, text := range slices.Compact(software) {
			name, version, _ := strings.Cut(text, " ")
			versions[name] = append(versions[name], version)
		}
		for name, all := range versions {
			if what := name + ", " + strings.Join(all, " and "); len(all) > 1 {
				mixed[what] = append(mixed[what], c.ID)
			}
		}
	}
	for _, what := range slices.Sorted(maps.Keys(mixed)) {
		warnings = append(warnings, Printable(fmt.Sprintf("The seeds of %s, such as %s, ran under different versions of %s.", words.Counted(len(mixed[what]), "config"), mixed[what][0], what)))
	}
	return warnings
}
