#include "rows.h"

extern const char softmax_source[];

void run_softmax(task *t, const seam_call *call) {
    const rows_params params = {.logarithm = seam_int(call, "log") != 0};
    launch_rows(t, softmax_source, &params, (int)seam_int(call, "axis"), 2);
}
