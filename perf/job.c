#include "perf/job.h"

#include <math.h>

/* A square has a power of two of rows, so a size just past a boundary lengthens each row. */
static form shape_of(int64_t row_length, int64_t n) {
    if (row_length == ONE_LINE) return (form){.rank = 1, .shape = {n}};
    if (row_length == NEAR_SQUARE) {
        const int64_t rows = INT64_C(1) << lround(log2((double)n)) / 2;
        return (form){.rank = 2, .shape = {rows, (n + rows - 1) / rows}};
    }
    return (form){.rank = 2, .shape = {(n + row_length - 1) / row_length, row_length}};
}

test_case case_at_size(const char *id, int64_t row_length, int64_t n) {
    const form shape = shape_of(row_length, n);
    g_autoptr(GString) extents = g_string_new(NULL);
    g_autoptr(GString) sized = g_string_new(id);
    form_append_shape(extents, &shape);
    g_string_replace(sized, "N", extents->str, 1);
    test_case parsed;
    g_autoptr(GError) error = NULL;
    case_parse(sized->str, &parsed, &error);
    g_assert_no_error(error); /* the ids are ours, and tested at the extreme sizes */
    return parsed;
}

job job_of(const workload *work, int64_t n) {
    job made = {.workload = work, .family = workload_family_of(work), .n = n};
    if (work->id) {
        made.test = case_at_size(work->id, work->row_length, n);
        experiment staged;
        experiment_stage(&made.test, &staged);
        made.staging = staged.staging;
    } else {
        made.test.request = request_of(made.family->op);
        made.test.request.input_count = 1;
        made.test.request.inputs[0] = form_vector(SEAM_U8, n * COPY_ELEMENT_SIZE);
        made.staging = staging_plain(&made.test.request);
    }
    return made;
}

int64_t job_items(const job *of) {
    return of->workload->id ? form_count(request_main(&of->test.request)) : of->n;
}

uint64_t job_input_bytes(const job *of) {
    const request *call = &of->test.request;
    uint64_t bytes = 0;
    for (int i = 0; i < call->input_count; i++) bytes += form_bytes(&call->inputs[i]);
    return bytes;
}

uint64_t job_footprint(const job *of) {
    const request *call = &of->test.request;
    output_spec outputs[MAX_OUTPUTS];
    uint64_t bytes = 0;
    for (int i = 0; i < call->input_count; i++) {
        bytes += placement_span(&call->inputs[i], &of->staging.inputs[i], &(size_t){0});
    }
    for (int i = request_outputs(call, outputs) - 1; i >= 0; i--) {
        bytes += form_bytes(&outputs[i].form);
    }
    return bytes;
}

uint64_t job_bytes_moved(const job *of, const tensor *expected) {
    output_spec outputs[MAX_OUTPUTS];
    const int last = request_outputs(&of->test.request, outputs) - 1;
    uint64_t bytes = job_input_bytes(of);
    for (int i = 0; i <= last; i++) {
        form written = outputs[i].form;
        if (outputs[i].is_cut) {
            written.shape[outputs[i].cut_axis] =
                (int64_t)line_get(tensor_flat(&expected[last]), 0).integer;
        }
        bytes += form_bytes(&written);
    }
    return bytes;
}
