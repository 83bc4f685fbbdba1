package sweep

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"rlsweep/param"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
)

// Print lists the agents and environments, or with a name, the parameters of that
// one. The only error is a name that the catalog lacks.
func (c Catalog) Print(w io.Writer, name string) error {
	agents, envs, common := plan.Catalog(c).AgentTopics(), plan.Catalog(c).EnvTopics(), plan.CommonTopic()
	if name == "" {
		printTopics(w, "Agents", agents)
		printTopics(w, "Environments", envs)
		printParams(w, common)
		fmt.Fprintln(w, "\nsweep list NAME shows the parameters of an agent or environment.")
		return nil
	}
	var names []string
	for _, topic := range slices.Concat(agents, envs) {
		if strings.EqualFold(topic.Name, name) {
			printParams(w, topic)
			return nil
		}
		names = append(names, topic.Name)
	}
	return fmt.Errorf("%q is not an agent or environment; %suse one of %s", name, words.Suggest(name, names), strings.Join(names, ", "))
}

func printTopics(w io.Writer, heading string, topics []plan.Topic) {
	fmt.Fprintln(w, heading)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, topic := range topics {
		fmt.Fprintf(table, "  %s\t%s\n", topic.Name, topic.Summary)
	}
	_ = table.Flush() // as for any other text on the terminal
	fmt.Fprintln(w)
}

// printParams shows a topic's main parameters, and then the others, grouped by the
// condition under which they matter.
func printParams(w io.Writer, topic plan.Topic) {
	fmt.Fprintf(w, "%s: %s\n", topic.Name, topic.Summary)
	if len(topic.Params) == 0 {
		fmt.Fprintln(w, "It has no parameters.")
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	var main, others []param.Info
	for _, info := range topic.Params {
		if info.Main && !slices.ContainsFunc(main, func(shown param.Info) bool { return shown.Key == info.Key }) {
			main = append(main, info)
		} else {
			others = append(others, info)
		}
	}
	heading := ""
	if len(main) > 0 {
		printGroup(table, "\nThe keys that matter most\n", main)
		heading = "\nOther keys\n"
	}
	for condition := ""; len(others) > 0; {
		differs := func(info param.Info) bool { return info.When != condition }
		printGroup(table, heading, slices.DeleteFunc(slices.Clone(others), differs))
		others = slices.DeleteFunc(others, func(info param.Info) bool { return !differs(info) })
		if len(others) > 0 {
			condition = others[0].When
			heading = "\nWith " + condition + "\n"
		}
	}
	_ = table.Flush()
}

func printGroup(table io.Writer, heading string, infos []param.Info) {
	if len(infos) > 0 {
		fmt.Fprint(table, heading, "  key\tdefault\tallowed\tmeaning\n")
	}
	for _, info := range infos {
		fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", info.Key, cmp.Or(info.Default, "-"), info.Allowed, info.Help)
	}
}
