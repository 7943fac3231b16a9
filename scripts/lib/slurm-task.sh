#!/usr/bin/env bash
# One task of the job array that scripts/slurm submits: SEAM FOLDER SHARDS [CHECK OPTION]...
set -euo pipefail
seam=$1 folder=$2 shards=$3
shift 3
exec "$seam" check "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --resume=if-same \
    --out "$folder/shard-$SLURM_ARRAY_TASK_ID.jsonl" --failures "$folder/failures"
