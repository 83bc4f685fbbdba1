package results

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// requireFault checks that Verify names this path alone, and returns the fault.
func requireFault(t *testing.T, f *Folder, path, problem string) Fault {
	t.Helper()
	faults, err := f.Verify(t.Context())
	if err != nil || len(faults) != 1 || faults[0].Path != path || !strings.Contains(faults[0].Problem, problem) {
		t.Fatalf("Verify = %+v, %v; want %q of %s", faults, err, problem, path)
	}
	return faults[0]
}

func TestACheckpointOnTheWayDoesNotPassForTheLast(t *testing.T) {
	f, job, asked := newFolder(t), testJob("a", 0, ""), Outputs{Checkpoint: true}
	must(t, f.Checkpoints().Save(job, 2, testArrays)) // and then it is interrupted
	must(t, saveWith(f, job, Outputs{}))
	requireSound(t, f)
	must(t, os.RemoveAll(f.Path(receiptsDir))) // a folder of format 1 may have no mark there
	if stateOf(t, f, job, asked) != Pending {
		t.Fatal("the job counts as having its last checkpoint")
	}
	must(t, saveWith(f, job, asked))
	if requireSound(t, f); stateOf(t, f, job, asked) != Done {
		t.Error("running again did not add it")
	}
}

func TestLostCheckpointsAreNamedAndMadeAgain(t *testing.T) {
	f, job := newFolder(t), testJob("a", 0, "")
	must(t, saveWith(f, job, allOutputs))
	must(t, os.Remove(f.Checkpoints().Path(job.ID, 2)))
	requireFault(t, f, f.Checkpoints().Path(job.ID, 2), "missing")
	must(t, os.RemoveAll(f.Path(checkpointsDir, job.ID)))
	must(t, saveWith(f, job, Outputs{Checkpoint: true}))
	if requireSound(t, f); stateOf(t, f, job, Outputs{CheckpointEvery: 2}) != Pending {
		t.Error("the receipt outlived its checkpoints")
	}
}

func TestMergedFoldersClaimOnlyTheEvaluationsThatTheyHave(t *testing.T) {
	job, more := testJob("a", 0, ""), Outputs{EvalEpisodes: 10, EvalEvery: 1}
	merged := func(under, over Outputs) *Folder {
		f, other := newFolder(t), newFolder(t)
		must(t, saveWith(f, job, under))
		must(t, saveWith(other, job, over))
		for path, data := range contents(t, other) {
			must(t, os.MkdirAll(filepath.Dir(f.Path(path)), 0o777))
			overwrite(t, f.Path(path), data)
		}
		return f
	}
	for less, problem := range map[Outputs]string{
		{EvalEpisodes: 2, EvalEvery: 1}:  "eval_episodes: 2, and the job is on record with 10",
		{EvalEpisodes: 10, EvalEvery: 2}: "no evaluation after 1 episodes",
	} {
		f := merged(more, less)
		fault := requireFault(t, f, f.Evals().Path(job.ID), problem)
		if fault.JobID != job.ID || stateOf(t, f, job, more) != Pending || stateOf(t, f, job, less) != Done {
			t.Errorf("%+v copied over more: %+v, or the wrong state", less, fault)
		}
		must(t, saveWith(f, job, more))
		requireSound(t, f)

		f = merged(less, more)
		if requireSound(t, f); stateOf(t, f, job, more) != Done {
			t.Errorf("more copied over %+v is not done", less)
		}
	}
}

func TestAnEmptyFileIsNoOutput(t *testing.T) {
	f, job := newFolder(t), testJob("a", 0, "")
	for _, path := range []string{f.Episodes().Path(job.ID), f.Evals().Path(job.ID), f.Checkpoints().Path(job.ID, LastCheckpoint)} {
		must(t, saveWith(f, job, allOutputs))
		requireSound(t, f)
		overwrite(t, path, "")
		if requireFault(t, f, path, "damaged"); stateOf(t, f, job, allOutputs) != Pending {
			t.Errorf("the job is done with nothing in %s", path)
		}
	}
}
