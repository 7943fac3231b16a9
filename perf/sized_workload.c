#include "perf/sized_workload.h"

#include <math.h>

/* A square has a power of two of rows, so a size just past a boundary lengthens each row. */
static tensor_desc shape_of(int64_t row_length, int64_t n) {
    if (row_length == ONE_LINE) return (tensor_desc){.rank = 1, .shape = {n}};
    if (row_length == NEAR_SQUARE) {
        const int64_t rows = INT64_C(1) << lround(log2((double)n)) / 2;
        return (tensor_desc){.rank = 2, .shape = {rows, (n + rows - 1) / rows}};
    }
    return (tensor_desc){.rank = 2, .shape = {(n + row_length - 1) / row_length, row_length}};
}

test_case case_at_size(const char *id, int64_t row_length, int64_t n) {
    const tensor_desc shape = shape_of(row_length, n);
    g_autofree char *sized = workload_fill_in(id, &shape);
    test_case parsed;
    g_autoptr(GError) error = NULL;
    case_parse(sized, &parsed, &error);
    g_assert_no_error(error); /* the ids are ours, and tested at the extreme sizes */
    return parsed;
}

sized_workload workload_at_size(const workload *work, int64_t n) {
    const workload_family *family = &workload_operation(work)->benchmarks;
    sized_workload made = {.workload = work, .family = *family, .n = n};
    if (workload_is_case(work)) {
        case_workload_at_size(work, n, &made.test, NULL); /* the plan has tried it */
        made.staging = case_staging(&made.test);
        /* A family's other conventions hold only for its own cases, as an exact one's judge does.
         */
        made.family =
            (workload_family){.control = family->control,
                              .judge = made.test.request.op->hooks ? NULL : family->judge};
    } else if (work->id) {
        made.test = case_at_size(work->id, work->row_length, n);
        made.staging = case_staging(&made.test);
    } else {
        made.test.request = request_of(workload_operation(work));
        request_complete_for(&made.test.request,
                             &(tensor){desc_vector(SEAM_U8, n * COPY_ELEMENT_SIZE), NULL}, 1, NULL);
        made.staging = staging_plain(&made.test.request);
    }
    return made;
}

int64_t workload_items(const sized_workload *work) {
    if (workload_is_case(work->workload)) return case_size(&work->test);
    return work->workload->id ? desc_count(request_main(&work->test.request)) : work->n;
}

uint64_t workload_input_bytes(const sized_workload *work) {
    const request *call = &work->test.request;
    uint64_t bytes = 0;
    for (int i = 0; i < call->input_count; i++) bytes += desc_bytes(&call->inputs[i]);
    return bytes;
}

uint64_t workload_footprint(const sized_workload *work) {
    const request *call = &work->test.request;
    output_spec outputs[MAX_OUTPUTS];
    uint64_t bytes = 0;
    for (int i = 0; i < call->input_count; i++) {
        bytes += placement_span(&call->inputs[i], &work->staging.inputs[i], &(size_t){0});
    }
    for (int i = request_outputs(call, outputs) - 1; i >= 0; i--) {
        bytes += desc_bytes(&outputs[i].desc);
    }
    return bytes;
}

double workload_wide_bytes(const sized_workload *work) {
    enum { WIDE_COPIES = 4 }; /* as given, perturbed, and the reference's own temporaries */
    const request *call = &work->test.request;
    if (call->op->hooks) return 0;
    output_spec outputs[MAX_OUTPUTS];
    double elements = 0;
    for (int i = 0; i < call->input_count; i++) elements += (double)desc_count(&call->inputs[i]);
    for (int i = request_outputs(call, outputs) - 1; i >= 0; i--)
        elements += (double)desc_count(&outputs[i].desc);
    return WIDE_COPIES * sizeof(double) * elements;
}

uint64_t workload_bytes_moved(const sized_workload *work, const tensor *expected) {
    output_spec outputs[MAX_OUTPUTS];
    const int last = request_outputs(&work->test.request, outputs) - 1;
    uint64_t bytes = workload_input_bytes(work);
    for (int i = 0; i <= last; i++) {
        tensor_desc written = outputs[i].desc;
        if (outputs[i].is_cut) {
            written.shape[outputs[i].cut_axis] =
                (int64_t)line_get(tensor_flat(&expected[last]), 0).integer;
        }
        bytes += desc_bytes(&written);
    }
    return bytes;
}
