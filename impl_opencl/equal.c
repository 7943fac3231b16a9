#include "kernels/params/equal.h"
#include "task.h"

extern const char equal_source[];

void run_equal(task *t, const seam_call *call) {
    const DLTensor *a = &call->inputs[0], *b = &call->inputs[1];
    if (!seam_same_type_and_shape(a, b)) {
        clear_output(t, &call->outputs[0]);
        return;
    }
    const double atol = seam_real(call, "atol");
    equal_params params = {.tolerant = atol > 0 && !seam_is_integer(seam_type_of(a))};
    /* Bits are compared in any program; only a tolerance on doubles needs fp64. */
    const format working = {.size = params.tolerant ? format_of(a).size : 4, .parts = 1};
    params.atol = real_bits(working, atol);

    const i64 count = seam_element_count(a);
    use_program(t, equal_source, count, &params, sizeof params);
    use_reals(t, working);
    if (t->specialized && format_of(a).size <= 4) t->word_bytes = 4;
    PIN(t, params, tolerant);
    t->grid = single_line(&t->tuning, count);
    t->input = each_element(a);
    t->side_input = each_element(b);
    t->output = each_element(&call->outputs[0]);
    launch_reduction(t, sizeof(uint32_t));
}
