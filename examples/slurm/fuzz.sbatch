#!/bin/sh
# sbatch fuzz.sbatch FOLDER [KERNEL] [OPTION...]: one campaign for each task of a job array.
#
# Every node must see FOLDER. The tasks trade what they find through FOLDER/sync. One that is
# requeued or submitted again resumes FOLDER/task-N. TRAPLINE may be set.
#SBATCH --job-name=trapline
#SBATCH --array=0-7
#SBATCH --cpus-per-task=2
#SBATCH --mem=4G
#SBATCH --time=24:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -eu
folder=$1
shift

# With exec, Slurm's SIGTERM reaches trapline, which saves its campaign.
exec "${TRAPLINE:-trapline}" fuzz -w "$folder/task-$SLURM_ARRAY_TASK_ID" --sync "$folder/sync" \
	-j "${SLURM_CPUS_PER_TASK:-1}" "$@"
