#!/usr/bin/env bash
# Run a grid as a Slurm job array:
#
#   sbatch [SBATCH OPTIONS] slurm/array.sh [GRID] [RUN OPTIONS]
#
# GRID defaults to grid.yaml. Without --array, this job submits an array of the
# right size whose tasks each get this job's resources. With --array, your tasks
# share out all the jobs that are not done, whatever their indices. So the same
# command, given again, always finishes a sweep. See docs/slurm.md.
#
# The program is $SWEEP_BIN, or else bin/sweep, or else sweep on the PATH.
#
#SBATCH --job-name=sweep
#SBATCH --signal=B:USR1@30
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail
trap '' USR1 # the time-limit warning would kill this shell

fail() {
	echo "array.sh: $*" >&2
	exit 2
}

# Slurm runs a copy of this file, so its own path says nothing about the checkout.
if [[ -n ${SWEEP_BIN-} ]]; then
	sweep=$(type -P -- "$SWEEP_BIN") || fail "SWEEP_BIN is $SWEEP_BIN, which is not a program on $HOSTNAME"
elif [[ -x bin/sweep ]]; then
	sweep=bin/sweep
elif [[ -x ${SLURM_SUBMIT_DIR:-.}/bin/sweep ]]; then
	sweep=${SLURM_SUBMIT_DIR:-.}/bin/sweep
else
	sweep=$(type -P sweep) ||
		fail "found no bin/sweep in $PWD and no sweep on the PATH; run 'make build', or set SWEEP_BIN to the program"
fi

exec "$sweep" array "$@"
