/* One call, as an operation sets it up and launches it.
 *
 * An operation is a single function. `supports` and `scratch_size` rehearse it with nothing
 * queued, so the three can never disagree. After a failure every later step does nothing. */
#ifndef OPENCL_TASK_H
#define OPENCL_TASK_H

#include "kernels/params/order.h"
#include "programs.h"
#include "views.h"

typedef struct backend {
    seam_cl cl; /* first, for the kit's slots */
    variants variants;
    program *programs;
    bool has_fp64;
    bool has_wide_atomics;
    bool keeps_subnormals;
    bool has_narrow_kernels; /* some kernel has allowed a smaller work-group than the device does */
} backend;

typedef struct snippet {
    char chars[2048];
    size_t length;
} snippet;

typedef struct task {
    backend *backend;
    const seam_call *call;
    tuning tuning;
    bool rehearsal;
    /* If set, a rehearsal builds its kernels, and lowers this to any limit that a launch exceeds.
     */
    i64 *work_group_limit;
    seam_status status;
    i64 scratch_bytes;

    /* The program. */
    const char *source;
    bool specialized;
    bool vectorized; /* the call is for a CPU, and large enough for plan_vectors() */
    int ways;        /* see kernels/blocks/fold.cl */
    int word_bytes;  /* see kernels/blocks/words.cl */
    int along, pack; /* likewise */
    snippet defines;
    snippet pins;

    /* The arguments of the next launch. */
    grid grid;
    operand input, output, side_input, side_output;
    i64 totals, total_count, partial_bytes;
    const void *params;
    size_t params_size;
} task;

#define SEAM_OP(name) void run_##name(task *t, const seam_call *call);
#include "ops.def"
#undef SEAM_OP

/* Whether programs are being built, and so need all their definitions. */
bool builds(const task *t);

/* Fails the task: `supports` gives `reason` for saying no. */
void decline(task *t, const char *reason);

/* A task for a step that has a program of its own. Hand its status back afterwards. */
task subtask(const task *t);

/* Starts on a program, for a call that reads `elements`. */
void use_program(task *t, const char *source, i64 elements, const void *params, size_t size);

__attribute__((format(printf, 3, 4))) void define(task *t, const char *name, const char *value,
                                                  ...);

/* Makes the program compute in float or double, whichever holds `element`; see number.cl. */
void use_reals(task *t, format element);

/* `value` as the bits of that working type. */
u64 real_bits(format element, double value);

/* Lets a specialised program take a field of the parameters as a constant. */
void pin(task *t, const char *field, u64 value);
#define PIN(t, values, field) pin(t, "params." #field, (u64)(values).field)

void pin_order(task *t, ordering order);

/* The components of a vector; 1 for scalars. */
static inline int width_of(const task *t) { return t->along * t->pack; }

/* Claims scratch memory, and returns its offset in the scratch buffer. */
i64 reserve(task *t, i64 bytes);

/* Claims scratch memory for dense lines. */
operand reserve_lines(task *t, format element, i64 lines, i64 length);

/* Sets the size of a partial result, and claims scratch for `count` of them per line. */
void reserve_totals(task *t, i64 count, i64 partial_bytes);

/* The local memory that a work-group scan takes. */
i64 spine_bytes(const task *t);

/* Queues a kernel on `chunks` chunks of every line. */
void launch_chunks(task *t, const char *kernel, i64 chunks, i64 local_bytes);

/* Queues a kernel on the whole grid. */
void launch(task *t, const char *kernel, i64 local_bytes);

/* Queue the kernels of reduce_passes.cl, and the first two passes of a scan. */
void launch_reduction(task *t, i64 partial_bytes);
void launch_scan_of_totals(task *t, i64 local_bytes);

/* Queues the zeroing of an output, or of the first `count` elements of dense lines. */
void clear_output(task *t, const DLTensor *output);
void clear_elements(task *t, operand elements, i64 count);

/* Queues the driver's own copy. */
void copy_bytes(task *t, operand to, operand from, i64 bytes);

#endif
