/* Calls. Each lane has a stack of its own, so lanes can part and meet inside functions as they do
 * anywhere. A function's registers are always the same rows, and only recursion has to save them.
 */
#include "emulator/ptx/instructions/control.h"

#include "emulator/ptx/checks/unset.h"
#include "emulator/ptx/machine/report.h"

enum { MOST_DEPTH = 4096, MOST_CALLS_SHOWN = 8 };

typedef struct saved_register {
    uint64_t value;
    unset_value unset;
} saved_register;

/* A lane keeps the frames that it has made, and uses them again. */
typedef struct frame {
    struct frame *outer, *inner;
    const instruction *call;
    const routine *callee;
    uint32_t base;          /* in the lane's local memory */
    uint64_t previous_base; /* of the callee, if it was running already */
    bool is_recursive;
    saved_register *saved;
    uint32_t saved_capacity;
} frame;

uint32_t stack_top(const warp *w, uint32_t lane) {
    if (w->depths[lane] > 0) return w->frames[lane]->base + w->frames[lane]->callee->frame_size;
    return ((const routine *)w->launch->kernel->routines->pdata[0])->frame_size;
}

/* The outermost frame of a lane is only an anchor. */
static frame *push_frame(warp *w, uint32_t lane) {
    if (w->frames[lane] == NULL) w->frames[lane] = ARENA_NEW(frame, 1);
    frame *outer = w->frames[lane];
    if (outer->inner == NULL) outer->inner = ARENA_NEW(frame, 1);
    outer->inner->outer = outer;
    w->depths[lane]++;
    w->in_calls |= LANE_BIT(lane);
    return w->frames[lane] = outer->inner;
}

static void pop_frame(warp *w, uint32_t lane) {
    w->frames[lane] = w->frames[lane]->outer;
    if (--w->depths[lane] == 0) w->in_calls &= ~LANE_BIT(lane);
}

static operand register_of(const routine *callee, uint32_t index) {
    return (operand){.row = (int32_t)(callee->first_row + index), .bits = 64};
}

static void save_registers(const warp *w, uint32_t lane, frame *f) {
    const uint32_t count = f->callee->row_count;
    if (count > f->saved_capacity)
        f->saved = arena_take_dirty(count * sizeof *f->saved), f->saved_capacity = count;
    for (uint32_t i = 0; i < count; i++) {
        const operand each = register_of(f->callee, i);
        f->saved[i] = (saved_register){w->registers[each.row][lane], unset_get(w, &each, lane)};
    }
}

static void restore_registers(warp *w, uint32_t lane, const frame *f) {
    for (uint32_t i = 0; i < f->callee->row_count; i++) {
        const operand each = register_of(f->callee, i);
        w->registers[each.row][lane] = f->saved[i].value;
        unset_put(w, &each, lane, f->saved[i].unset);
    }
}

static void copy_local(const warp *w, uint64_t to, uint64_t from, uint32_t size) {
    memmove(w->local.bytes + to, w->local.bytes + from, size);
    if (w->local.marks != NULL)
        memmove(w->local.marks + to, w->local.marks + from, size * sizeof(mark));
}

static bool arguments_fit(const warp *w, const instruction *call, const function *callee) {
    if ((guint)argument_count(call) != callee->parameters->len ||
        call->group_sizes[0] != callee->result_count)
        return false;
    for (int i = 0; i < argument_count(call); i++) {
        if (argument_size(w, call, i) != g_array_index(callee->parameters, variable, i).size)
            return false;
    }
    return true;
}

static const routine *find_callee(const warp *w, const instruction *in, uint32_t lane,
                                  uint64_t address) {
    const kernel *decoded = w->launch->kernel;
    const guint number =
        GPOINTER_TO_UINT(g_hash_table_lookup(decoded->routine_numbers, GSIZE_TO_POINTER(address)));
    if (number <= 1)
        report_lane(w, in, lane, "bad call",
                    "calls through a pointer that leads to no device function");
    const routine *callee = decoded->routines->pdata[number - 1];
    if (!arguments_fit(w, in, callee->function))
        report_lane(w, in, lane, "bad call", "passes arguments that the function does not take");
    return callee;
}

static void enter(warp *w, const instruction *in, uint32_t lane, const routine *callee) {
    const uint32_t base = stack_top(w, lane), local_bytes = w->launch->kernel->local_bytes;
    if (w->depths[lane] == MOST_DEPTH || base + callee->frame_size > local_bytes) {
        report_lane(w, in, lane, "stack overflow", "is %u calls deep", w->depths[lane]);
    }
    const uint64_t start = (uint64_t)lane * local_bytes + base;
    unset_spoil(&w->local, start, callee->frame_size);
    for (int i = in->group_sizes[0]; i < argument_count(in); i++) {
        copy_local(w, start + callee->parameter_offsets[i], argument_offset(w, in, i, lane),
                   argument_size(w, in, i));
    }
    frame *f = push_frame(w, lane);
    f->call = in, f->callee = callee, f->base = base, f->is_recursive = false;
    for (const frame *outer = f->outer; outer != NULL && !f->is_recursive; outer = outer->outer)
        f->is_recursive = outer->callee == callee;
    if (f->is_recursive) save_registers(w, lane, f);
    f->previous_base = w->registers[callee->frame_row][lane];
    w->registers[callee->frame_row][lane] = base;
    w->parked_at[lane] = w->launch->code + callee->entry;
}

void call_function(warp *w, const instruction *in, lane_mask lanes) {
    const operand *target = &in->sources[in->source_count - 1];
    unset_require(w, in, target, lanes, "is called");
    warp_split(w, 0, NULL);
    const routine *callee = NULL;
    FOR_LANES(lane, lanes) {
        const uint64_t address = operand_row(w, target)[lane];
        if (callee == NULL || (uintptr_t)callee->function != address)
            callee = find_callee(w, in, lane, address);
        enter(w, in, lane, callee);
    }
}

void return_from_call(warp *w, lane_mask lanes) {
    warp_split(w, 0, NULL);
    FOR_LANES(lane, lanes) {
        const frame *f = w->frames[lane];
        w->registers[f->callee->frame_row][lane] = f->previous_base;
        if (f->is_recursive) restore_registers(w, lane, f);
        if (f->call->group_sizes[0] > 0) {
            const uint64_t result = (uint64_t)lane * w->launch->kernel->local_bytes + f->base +
                                    f->callee->parameter_offsets[0];
            copy_local(w, argument_offset(w, f->call, 0, lane), result,
                       argument_size(w, f->call, 0));
        }
        w->parked_at[lane] = f->call + 1;
        pop_frame(w, lane);
    }
}

void abandon_calls(warp *w, lane_mask lanes) {
    FOR_LANES(lane, lanes & w->in_calls) {
        while (w->depths[lane] > 0) pop_frame(w, lane);
    }
}

void report_calls(GString *report, const warp *w, uint32_t lane) {
    const frame *f = w->frames[lane];
    for (int shown = 0; shown < MIN(w->depths[lane], MOST_CALLS_SHOWN); shown++, f = f->outer) {
        if (f->call != f->outer->call)
            report_line(report, w->launch->kernel, f->call, "  called from here");
    }
}
