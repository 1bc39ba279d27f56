#!/bin/sh
# Runs each chain of a run, or each share of a calibration, as one task of a Slurm job array:
#
#   sbatch --array=1-4 array.sbatch run profile --data events.csv --chains 4 --draws 100000 --out results
#   sbatch --array=1-50 array.sbatch check profile --sbc 10000 --tasks 50 --out ranks
#
# A task that is requeued, or submitted again, goes on from its last checkpoint. The last to finish writes
# the summary and the report. Set MCMC if the program is not on PATH.
#
#SBATCH --job-name=mcmc
#SBATCH --cpus-per-task=1
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=mcmc-%A-%a.log

# With exec, Slurm's SIGTERM reaches mcmc, which saves before it stops.
exec "${MCMC:-mcmc}" "$@" --chain-id "${SLURM_ARRAY_TASK_ID:?submit this script with --array}"
