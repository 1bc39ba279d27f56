#!/bin/sh
# Makes line-1.csv and line-2.csv, which are CmdStan 2.39's output with thinning and saved warm-up,
# and line.json, which is ArviZ's summary of them. Run it in this folder, with $CMDSTAN set.
set -eu
make -C "$CMDSTAN" O=0 "$PWD/line"
for id in 1 2; do
	./line sample num_warmup=60 num_samples=50 save_warmup=1 thin=2 id=$id random seed=1 output file=line-$id.csv
done
rm line
python read.py arviz line-1.csv line-2.csv >line.json
