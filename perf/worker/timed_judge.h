/* Judging the results of one benchmark, many times over, for little more than the cost of once. */
#ifndef SEAM_PERF_WORKER_TIMED_JUDGE_H
#define SEAM_PERF_WORKER_TIMED_JUDGE_H

#include "perf/dataset.h"
#include "perf/worker/offer.h"

typedef struct timed_judge {
    launcher *launcher;
    const offer *offer;
    const mapped_dataset *data;
    experiment changed[MOST_VERSIONS]; /* for another config: the same inputs, and its answer */
    GBytes *accepted[MOST_VERSIONS];   /* the outputs that were last judged right, if small */
    double errors[MAX_OUTPUTS];        /* the largest in what passed for the timed inputs */
} timed_judge;

bool offer_has_small_result(const offer *offered);

/* Whether these are right outputs for that version of the inputs. Version 0 comes first. */
bool timed_judge_accepts(timed_judge *judge, int version, const launched *result, verdict *outcome);

void timed_judge_clear(timed_judge *judge);

#endif
