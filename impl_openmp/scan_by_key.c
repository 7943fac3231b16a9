/* scan_by_key: a scan that starts afresh with each run of equal keys.
 *
 * Keys become one bit each, which masks the steps of the scan in registers, so no branch depends on
 * them and short runs cost what long ones do. Memory is read once (blocks/sweep.h). */
#include "blocks/scanning.h"
#include "operation.h"

enum { KEYS, VALUES };

static void run(const seam_call *call, const launch *how) {
    run_scan(call, how, &call->inputs[KEYS], &call->inputs[VALUES]);
}

static const char *objection(const seam_call *call) {
    return accumulator_objection(call, &call->inputs[VALUES], &call->outputs[0]);
}

const operation scan_by_key_operation = {.run = run, .objection = objection};
