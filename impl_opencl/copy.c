#include "task.h"

extern const char copy_source[];

enum { BLOCK = 16 };

void run_copy(task *t, const seam_call *call) {
    operand from = each_element(&call->inputs[0]), to = each_element(&call->outputs[0]);
    const i64 bytes = seam_element_count(&call->inputs[0]), no_params = 0;
    const bool aligned = from.view.byte_offset % BLOCK == 0 && to.view.byte_offset % BLOCK == 0;
    const i64 blocks = aligned ? bytes / BLOCK : 0;
    if (blocks > 0) {
        use_program(t, copy_source, bytes, &no_params, sizeof no_params);
        t->grid = single_line(&t->tuning, blocks);
        t->input = from;
        t->output = to;
        launch(t, "copy", 0);
    }
    from.view.byte_offset += blocks * BLOCK;
    to.view.byte_offset += blocks * BLOCK;
    copy_bytes(t, to, from, bytes - blocks * BLOCK);
}
