package results

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"slices"
)

// carriedPlan is a plan on its way into a pack.
type carriedPlan struct {
	header planHeader
	lines  []byte // of its configs, gzipped
}

// AddPlans packs the sources' plans, a later source's as the later ones. Of a plan's jobs it keeps those
// that wanted returns true for. dest is where the folder is going to lie.
func (p *Packer) AddPlans(sources []*Source, dest string, wanted func(configID string, seed int64) bool) error {
	var plans []*carriedPlan // the latest first
	known := map[[sha256.Size]byte]*carriedPlan{}
	for _, source := range slices.Backward(sources) {
		account, err := source.Plans().Account()
		if err == nil {
			err = source.unfitToPack(account.Damaged)
		}
		if err != nil {
			return err
		}
		for _, header := range account.plans {
			plan, err := source.carry(header, wanted)
			if err != nil {
				return err
			} else if plan == nil {
				continue
			}
			digest := plan.digest()
			if known[digest] == nil {
				known[digest], plans = plan, append(plans, plan)
			}
			same := &known[digest].header
			same.Retired = same.Retired && header.replaced
			if !header.replaced {
				same.Place = cmp.Or(same.Place, source.placeIn(dest, header))
				same.Origins = append(same.Origins, source.originsIn(dest, header)...)
			}
		}
	}
	for i, plan := range retireOvertaken(plans) {
		plan.header.stamp = p.folder.packedStamp()
		slices.Sort(plan.header.Origins)
		plan.header.Origins = slices.Compact(plan.header.Origins)
		data, err := encodeLines(nil, plan.header)
		if err != nil {
			return err
		}
		// All have one sequence, so that none replaces another. Two gzip files, end to end, read as one.
		if err := p.addRecord(path.Join(plannedDir, fmt.Sprintf("%06d-%06d%s", 1, len(plans)-i, planExt)), append(data, plan.lines...)); err != nil {
			return err
		}
	}
	return nil
}

// carry returns nil for a plan of which nothing is wanted.
func (s *Source) carry(header *planHeader, wanted func(configID string, seed int64) bool) (*carriedPlan, error) {
	at, _, configs, err := s.Plans().read(header.name)
	if err != nil {
		return nil, s.Unreadable(at, err)
	}
	var kept []PlannedConfig
	for _, config := range configs {
		seeds := config.Seeds
		if seeds == nil {
			seeds = header.Seeds
		}
		left := slices.DeleteFunc(slices.Clone(seeds), func(seed int64) bool { return !wanted(config.ID, seed) })
		if len(left) < len(seeds) {
			config.Seeds = left
		}
		if len(left) > 0 || slices.ContainsFunc(config.Heard, func(seed int64) bool { return wanted(config.ID, seed) }) {
			kept = append(kept, config)
		}
	}
	if len(kept) == 0 {
		return nil, nil
	}
	plan := &carriedPlan{header: *header}
	plan.header.stamp, plan.header.Origin, plan.header.Origins, plan.header.Retired = stamp{}, "", nil, true
	plan.header.Place, plan.header.Succeeds = "", nil // they hold only where the source lies
	plan.lines, err = encodeLines(kept)
	return plan, err
}

func (c *carriedPlan) digest() [sha256.Size]byte {
	header, _ := json.Marshal(c.header) // it was read as JSON
	return sha256.Sum256(append(header, c.lines...))
}

// originsIn returns those of the later plans that are to replace this one: its grid's in dest,
// if the grid file is where the plan says, and in the source, whose name dest may be given.
func (s *Source) originsIn(dest string, plan *planHeader) []string {
	origins := slices.Clone(plan.Origins)
	if plan.Origin != "" {
		origins = append(origins, plan.Origin)
	}
	if slices.Contains(origins, s.origin(plan.Grid)) {
		origins = append(origins, Open(dest, "").origin(plan.Grid))
	}
	return origins
}

// placeIn returns where a plan's grid file lies, from dest.
func (s *Source) placeIn(dest string, plan *planHeader) string {
	if grid := s.gridOf(plan); plan.Place != "" && exists(grid) {
		return Open(dest, "").placeOf(grid)
	}
	return plan.Place
}
