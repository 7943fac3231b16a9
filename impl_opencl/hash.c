#include "kernels/params/hash.h"
#include "task.h"

#include <seam/hash.h>

#include <inttypes.h>

extern const char hash_source[];

void run_hash(task *t, const seam_call *call) {
    for (int i = 0; i < call->input_count; i++) {
        const DLTensor *tensor = &call->inputs[i];
        const format element = format_of(tensor);
        const i64 count = seam_element_count(tensor);
        const hash_params params = {seam_hash_header(tensor), count * element.parts};
        use_program(t, hash_source, count, &params, sizeof params);
        define(t, "STEP", "%#" PRIx64 "UL", SEAM_HASH_STEP);
        define(t, "ROUND_1", "%#" PRIx32 "U", SEAM_HASH_ROUND_1);
        define(t, "ROUND_2", "%#" PRIx32 "U", SEAM_HASH_ROUND_2);
        define(t, "ROUND_3", "%#" PRIx32 "U", SEAM_HASH_ROUND_3);
        t->grid = single_line(&t->tuning, (params.parts * element.size + 7) / 8);
        t->input = each_element(tensor);
        t->output = each_element(&call->outputs[0]);
        t->output.view.byte_offset += i * (i64)sizeof(u64);
        launch_reduction(t, sizeof(u64));
    }
}
