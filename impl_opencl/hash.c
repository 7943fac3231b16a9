#include "task.h"

#include <seam/hash.h>

#include <inttypes.h>

extern const char hash_source[];

void run_hash(task *t, const seam_call *call) {
    for (int i = 0; i < call->input_count; i++) {
        const DLTensor *tensor = &call->inputs[i];
        const u64 header = seam_hash_header(tensor);
        const i64 count = seam_element_count(tensor);
        use_program(t, hash_source, count, &header, sizeof header);
        define(t, "STEP", "%#" PRIx64 "UL", SEAM_HASH_STEP);
        define(t, "ROUND_1", "%#" PRIx32 "U", SEAM_HASH_ROUND_1);
        define(t, "ROUND_2", "%#" PRIx32 "U", SEAM_HASH_ROUND_2);
        define(t, "ROUND_3", "%#" PRIx32 "U", SEAM_HASH_ROUND_3);
        t->grid = single_line(&t->tuning, count);
        t->input = each_element(tensor);
        t->output = each_element(&call->outputs[0]);
        t->output.view.byte_offset += i * (i64)sizeof(u64);
        launch_reduction(t, sizeof(u64));
    }
}
