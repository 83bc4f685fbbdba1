#!/bin/sh
# train.sh SEED EPISODES SCORE: a trainer that notes its start, and then waits
# for as long as the file hold/SEED exists.
echo "$1 ${SLURMD_NODENAME-here}" >>starts
while [ -e "hold/$1" ]; do sleep 0.2; done
for episode in $(seq "$2"); do
	echo "{\"return\": $(($3 * 100 + $1 * 10 + episode)), \"steps\": 1}"
done
