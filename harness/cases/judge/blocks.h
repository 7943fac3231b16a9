#ifndef SEAM_CASES_JUDGE_BLOCKS_H
#define SEAM_CASES_JUDGE_BLOCKS_H

#include "harness/cases/experiment.h"

/* A workload's judge that needs no stored answer. It cuts the call into blocks of independent rows,
 * which stay in the cache, and judges each as a case. Where an element takes much work, it judges
 * only evenly spaced blocks, the first and the last among them. */
bool judge_in_blocks(const experiment *data, const tensor *outputs, verdict *outcome);

#endif
