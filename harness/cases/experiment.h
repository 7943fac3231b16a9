/* A case made real: its tensors, how they are staged, and the answer. It lives in the worker. */
#ifndef SEAM_CASES_EXPERIMENT_H
#define SEAM_CASES_EXPERIMENT_H

#include "harness/cases/case.h"
#include "harness/cases/reference.h"
#include "harness/worker/launch.h"

struct experiment {
    request request;
    staging staging;
    bool needs_subnormals;
    bool runs_twice;
    bool repeats_first; /* between the two runs, so often that a byte counting calls wraps */
    bool has_first;     /* another case runs first, to leave its state behind */
    test_case first;

    tensor inputs[MAX_INPUTS];
    tensor expected[MAX_OUTPUTS]; /* from the reference */
    wide_call wide;               /* both again in f64, unless the operation is exact */

    bool has_stored; /* a vector brings its own answer, */
    tensor stored[MAX_OUTPUTS];
    double atol; /* and perhaps a tolerance for the digits that it lacks */
};

staging case_staging(const test_case *test);

/* Everything but the tensors, which is enough to ask whether a plug-in supports it. */
void experiment_stage(const test_case *test, experiment *made);

/* Stages it and makes the inputs. False if there is no memory for them. */
bool experiment_generate(const test_case *test, experiment *made);

/* Computes `expected`. Otherwise there is no memory for it, or the reference went wrong. */
bool experiment_expect(experiment *data, verdict *outcome);

bool experiment_is_supported(const experiment *data, const launcher *on, verdict *outcome);

/* Whether the dense host outputs in `result` are right; `result->before` may hold NULLs. */
bool experiment_judge(const experiment *data, launcher *on, const launched *result,
                      verdict *outcome);

/* Runs and judges it, and runs a failure again to see whether it is flaky. */
void experiment_perform(const experiment *data, launcher *on, verdict *outcome);

void experiment_clear(experiment *data);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(experiment, experiment_clear)

#endif
