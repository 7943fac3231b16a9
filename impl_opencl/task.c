#include "task.h"

#include <inttypes.h>

enum { MANY_LINES = 4096 };

static bool queues(const task *t) { return !t->rehearsal && t->status == SEAM_OK; }

bool builds(const task *t) {
    return (!t->rehearsal || t->work_group_limit != NULL) && t->status == SEAM_OK;
}

void decline(task *t, const char *reason) {
    if (t->status == SEAM_OK) t->status = seam_cl_fail(&t->backend->cl, SEAM_ERROR, "%s", reason);
}

static void append_list(task *t, snippet *to, const char *pattern, va_list arguments) {
    if (!builds(t)) return;
    to->length +=
        vsnprintf(to->chars + to->length, sizeof to->chars - to->length, pattern, arguments);
    if (to->length >= sizeof to->chars) decline(t, "the program's prelude is too long");
}

__attribute__((format(printf, 3, 4))) static void append(task *t, snippet *to, const char *pattern,
                                                         ...) {
    va_list arguments;
    va_start(arguments, pattern);
    append_list(t, to, pattern, arguments);
    va_end(arguments);
}

task subtask(const task *t) {
    return (task){.backend = t->backend,
                  .call = t->call,
                  .tuning = t->tuning,
                  .rehearsal = t->rehearsal,
                  .work_group_limit = t->work_group_limit,
                  .status = t->status,
                  .scratch_bytes = t->scratch_bytes};
}

void use_program(task *t, const char *source, i64 elements, const void *params, size_t size) {
    t->source = source;
    t->specialized = elements >= t->tuning.specialize_from;
    t->vectorized = t->tuning.for_cpu && elements >= t->tuning.vectors_from;
    t->ways = t->along = t->pack = 1;
    t->word_bytes = 8;
    t->defines.length = t->pins.length = 0;
    t->defines.chars[0] = t->pins.chars[0] = '\0';
    t->params = params;
    t->params_size = size;
}

void define(task *t, const char *name, const char *value, ...) {
    va_list arguments;
    va_start(arguments, value);
    append(t, &t->defines, "#define %s ", name);
    append_list(t, &t->defines, value, arguments);
    append(t, &t->defines, "\n");
    va_end(arguments);
}

void use_reals(task *t, format element) {
    if (element.size == 8 && !t->backend->has_fp64) decline(t, "the device has no fp64");
    define(t, "REAL_BYTES", "%d", element.size == 8 ? 8 : 4);
    define(t, "COMPLEX", "%d", element.parts == 2);
}

u64 real_bits(format element, double value) {
    const union {
        double number;
        u64 bits;
    } wide = {value};
    const union {
        float number;
        uint32_t bits;
    } narrow = {(float)value};
    return element.size == 8 ? wide.bits : narrow.bits;
}

void pin(task *t, const char *field, u64 value) {
    if (t->specialized) append(t, &t->pins, "t.%s = %" PRIu64 "UL; ", field, value);
}

void pin_order(task *t, ordering order) {
    pin(t, "params.order.descending", order.descending);
    pin(t, "params.order.nan", order.nan);
    pin(t, "params.order.zeros_tie", order.zeros_tie);
}

/* Whether the program is built for one work-item to a line. */
static bool is_alone(const task *t) {
    return width_of(t) > 1 || (t->specialized && t->grid.span == 1);
}

/* Pins the element type, and strides if they are those of dense data. */
static void append_view_pins(task *t, snippet *to, const char *name, const view *v) {
    const format f = v->format;
    if (f.size == 0) return;
    append(t, to,
           "t.frame.%s.format = (format){%" PRId64 ", %" PRId64 ", %#" PRIx64 ", %#" PRIx64 "}; ",
           name, f.size, f.parts, f.sign, f.infinity);
    if (v->step == f.parts) append(t, to, "t.frame.%s.step = %" PRId64 "; ", name, f.parts);
    if (v->pitch == f.parts) append(t, to, "t.frame.%s.pitch = %" PRId64 "; ", name, f.parts);
    if (v->lines.inner_axes != 0) return;
    append(t, to, "t.frame.%s.lines.inner_axes = 0; ", name);
    if (v->step == 0 && v->lines.outer_stride == f.parts) {
        append(t, to, "t.frame.%s.lines.outer_stride = %" PRId64 "; ", name, f.parts);
    }
}

static void append_grid_pins(task *t, snippet *to) {
    const grid g = t->grid;
    append(t, to, "t.frame.grid.span = %" PRId64 "; t.frame.grid.lanes = %" PRId64 "; ", g.span,
           g.lanes);
    if (t->pack > 1 && g.full_packs) append(t, to, "t.frame.grid.full_packs = 1; ");
    /* A short line is over before a loop has paid for setting itself up. Only many of them earn a
     * program for their length. */
    const bool many_short_lines = g.length < CPU_SHORT_LINE && g.lines >= MANY_LINES;
    if (t->along > 1 && many_short_lines && g.chunks == 1 && g.items >= g.length) {
        append(t, to, "t.frame.grid.length = %" PRId64 "; t.frame.grid.chunks = 1; ", g.length);
        append(t, to, "t.frame.grid.chunk = t.frame.grid.items = %" PRId64 "; ",
               round_up(g.length, t->along));
    }
}

static void write_prelude(task *t, snippet *prelude) {
    const bool in_step = !is_alone(t) || (t->grid.across && t->grid.lanes > 1);
    append(t, prelude, "%s#define WAYS %d\n#define WORD_BYTES %d\n", t->defines.chars, t->ways,
           t->word_bytes);
    append(t, prelude, "#define ALONG %d\n#define PACK %d\n#define WIDTH %d\n", t->along, t->pack,
           width_of(t));
    append(t, prelude, "#define ALONE %d\n#define IN_STEP %d\n", is_alone(t), in_step);
    /* Unrolling a loop that still tests its arguments would cost build time and gain nothing. */
    const char *const rolled = "_Pragma(\"unroll 1\")";
    append(t, prelude, "#define HOT_LOOP %s\n#define UNROLLED %s\n#define PINS %s",
           t->specialized ? "" : rolled, t->specialized ? "_Pragma(\"unroll\")" : rolled,
           t->pins.chars);
    if (t->specialized) {
        append_view_pins(t, prelude, "input", &t->input.view);
        append_view_pins(t, prelude, "output", &t->output.view);
        append_view_pins(t, prelude, "side_input", &t->side_input.view);
        append_view_pins(t, prelude, "side_output", &t->side_output.view);
        append_grid_pins(t, prelude);
    }
    append(t, prelude, "\n");
}

i64 reserve(task *t, i64 bytes) {
    const i64 offset = round_up(t->scratch_bytes, 64);
    t->scratch_bytes = offset + bytes;
    return (i64)t->call->scratch.byte_offset + offset;
}

operand reserve_lines(task *t, format element, i64 lines, i64 length) {
    const i64 offset = reserve(t, lines * length * element.size * element.parts);
    return dense_lines(t->call->scratch.data, offset, element, length);
}

void reserve_totals(task *t, i64 count, i64 partial_bytes) {
    t->partial_bytes = partial_bytes;
    t->total_count = count;
    if (count > 0) t->totals = reserve(t, t->grid.lines * (count + 1) * partial_bytes);
}

i64 spine_bytes(const task *t) {
    return is_alone(t) ? 0 : SPINE_SLOTS(t->grid.lanes * t->grid.span) * t->partial_bytes;
}

/* In the order of TASK_ARGUMENTS. */
static cl_int set_arguments(const task *t, cl_kernel kernel, i64 local_bytes) {
    const frame f = {
        t->grid,   t->input.view, t->output.view, t->side_input.view, t->side_output.view,
        t->totals, t->total_count};
    cl_mem scratch = t->scratch_bytes > 0 ? t->call->scratch.data : NULL;
    const struct {
        size_t size;
        const void *value;
    } arguments[] = {
        {sizeof f, &f},
        {t->params_size, t->params},
        {sizeof(cl_mem), &t->input.buffer},
        {sizeof(cl_mem), &t->output.buffer},
        {sizeof(cl_mem), &t->side_input.buffer},
        {sizeof(cl_mem), &t->side_output.buffer},
        {sizeof(cl_mem), &scratch},
        {(size_t)round_up(greatest(local_bytes, 1), 16), NULL},
    };
    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0; i < sizeof arguments / sizeof arguments[0] && error == CL_SUCCESS; i++) {
        error = clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value);
    }
    return error;
}

void launch_chunks(task *t, const char *kernel, i64 chunks, i64 local_bytes) {
    if (local_bytes > t->tuning.local_bytes) decline(t, "the device has too little local memory");
    snippet prelude;
    prelude.length = 0;
    write_prelude(t, &prelude);
    if (!builds(t) || t->grid.lines == 0) return;

    seam_cl *cl = &t->backend->cl;
    cl_kernel handle = NULL;
    t->status = find_kernel(cl, &t->backend->programs, prelude.chars, t->source, kernel, &handle);
    if (t->status != SEAM_OK) return;
    const size_t group[] = {t->grid.lanes * t->grid.span, 1};
    if (t->rehearsal) {
        const size_t limit = seam_cl_work_group_limit(cl, handle);
        if (group[0] > limit) *t->work_group_limit = least(*t->work_group_limit, (i64)limit);
        return;
    }
    const size_t all[] = {divide_up(t->grid.lines, t->grid.lanes) * group[0], chunks};
    cl_int error = set_arguments(t, handle, local_bytes);
    if (error == CL_SUCCESS) {
        error = clEnqueueNDRangeKernel(cl->queue, handle, 2, NULL, all, group, 0, NULL, NULL);
    }
    t->status = seam_cl_check(cl, error, kernel);
    if (error == CL_INVALID_WORK_GROUP_SIZE) {
        seam_cl_fail(cl, t->status,
                     "the driver cannot run %s with %zu work-items; set work_group=%zu", kernel,
                     group[0], group[0] / 2);
    }
}

void launch(task *t, const char *kernel, i64 local_bytes) {
    launch_chunks(t, kernel, t->grid.chunks, local_bytes);
}

void launch_reduction(task *t, i64 partial_bytes) {
    reserve_totals(t, t->grid.chunks > 1 ? t->grid.chunks : 0, partial_bytes);
    launch(t, "reduce_chunks", spine_bytes(t));
    if (t->grid.chunks > 1) launch_chunks(t, "reduce_totals", 1, spine_bytes(t));
}

void launch_scan_of_totals(task *t, i64 local_bytes) {
    if (t->total_count == 0) return;
    launch(t, "total_chunks", local_bytes);
    launch_chunks(t, "scan_totals", 1, spine_bytes(t));
}

void copy_bytes(task *t, operand to, operand from, i64 bytes) {
    if (!queues(t) || bytes == 0) return;
    seam_cl *cl = &t->backend->cl;
    const cl_int error =
        clEnqueueCopyBuffer(cl->queue, from.buffer, to.buffer, from.view.byte_offset,
                            to.view.byte_offset, bytes, 0, NULL, NULL);
    t->status = seam_cl_check(cl, error, "clEnqueueCopyBuffer");
}
