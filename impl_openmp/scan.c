/* scan: running combinations along an axis.
 *
 * Memory is read once and written once (blocks/sweep.h). Each vector is scanned in registers, with
 * a single combine between one carry and the next, and a large output bypasses the cache. */
#include "blocks/scanning.h"
#include "operation.h"

static void run(const seam_call *call, const launch *how) {
    run_scan(call, how, NULL, &call->inputs[0]);
}

static const char *objection(const seam_call *call) {
    return accumulator_objection(call, &call->inputs[0], &call->outputs[0]);
}

const operation scan_operation = {.run = run, .objection = objection};
