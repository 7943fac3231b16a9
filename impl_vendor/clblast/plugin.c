/* CLBlast on any OpenCL device. */
#include "routines.h"

typedef struct operation {
    const char *name;
    const char *(*decline)(const seam_call *call);
    CLBlastStatusCode (*run)(seam_cl *cl, const seam_call *call);
} operation;

static const operation operations[] = {
    {"arg_reduce", decline_arg_reduce, run_arg_reduce},
    {"matmul", decline_matmul, run_matmul},
    {"reduce", decline_sum, run_sum},
    {"transpose", decline_transpose, run_transpose},
};

SEAM_OPERATIONS("matmul", "transpose");

typedef struct adapter {
    seam_cl cl;
    bool is_always_indirect;
} adapter;

static const operation *find_operation(const seam_call *call) {
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
        if (strcmp(operations[i].name, call->op) == 0) return &operations[i];
    }
    return NULL;
}

/* The library's codes down to -1000 are OpenCL's own. */
static seam_status check(seam_cl *cl, CLBlastStatusCode code) {
    if (code > -1000) return seam_cl_check(cl, code, "CLBlast");
    return seam_cl_fail(cl, SEAM_ERROR, "CLBlast: status %d of clblast_c.h", code);
}

/* The library keeps its padding, "indirect" GEMM for products too large to check many of. This is
 * no launch variant, because the C interface cannot put the tuned threshold back. */
static seam_status lower_indirect_threshold(seam_cl *cl) {
    const char *name = "XGEMM_MIN_INDIRECT_SIZE";
    const size_t threshold = 1;
    CLBlastStatusCode code = CLBlastOverrideParameters(
        cl->device, "GemmRoutine", CLBlastPrecisionSingle, 1, &name, &threshold);
    if (code == CLBlastSuccess) {
        code = CLBlastOverrideParameters(cl->device, "GemmRoutine", CLBlastPrecisionDouble, 1,
                                         &name, &threshold);
    }
    return check(cl, code);
}

static seam_status take_option(adapter *self, const seam_option *option) {
    if (strcmp(option->name, "device") == 0) return SEAM_OK;
    if (strcmp(option->name, "gemm") != 0) {
        return seam_cl_fail(&self->cl, SEAM_ERROR,
                            "unknown option '%s'; the options are device and gemm", option->name);
    }
    self->is_always_indirect = strcmp(option->value, "indirect") == 0;
    if (self->is_always_indirect || strcmp(option->value, "tuned") == 0) return SEAM_OK;
    return seam_cl_fail(&self->cl, SEAM_ERROR, "gemm=%s: expected tuned or indirect",
                        option->value);
}

static seam_status open_adapter(const seam_option *options, size_t count, void **state) {
    adapter *self = *state = calloc(1, sizeof *self);
    if (self == NULL) return SEAM_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++) {
        if (take_option(self, &options[i]) != SEAM_OK) return SEAM_ERROR;
    }
    seam_status status = seam_cl_init(&self->cl, options, count);
    if (status == SEAM_OK) status = seam_cl_check_compiler(&self->cl, "");
    if (status == SEAM_OK && self->is_always_indirect) status = lower_indirect_threshold(&self->cl);
    return status;
}

static const char *variant_name(void *state, uint32_t index) {
    const adapter *self = state;
    if (index > 0) return NULL;
    return self->is_always_indirect ? "gemm=indirect" : "gemm=tuned";
}

/* The indirect GEMM pads each matrix to whole tiles. Left alone, the library would not choose it
 * for a long batch of small ones. */
static bool would_pad_too_much(const adapter *self, const seam_call *call) {
    enum { MOST_PADDED_PRODUCTS = 1 << 15 };
    if (!self->is_always_indirect || strcmp(call->op, "matmul") != 0) return false;
    int64_t products = 1;
    for (int axis = 0; axis < call->inputs->ndim - 2; axis++) products *= call->inputs->shape[axis];
    return products > MOST_PADDED_PRODUCTS;
}

static bool supports(void *state, const seam_call *call) {
    const operation *found = find_operation(call);
    const char *reason = found != NULL ? found->decline(call) : "the library has no such routine";
    if (reason == NULL && would_pad_too_much(state, call))
        reason = "padding so many matrices would take gigabytes";
    seam_cl_fail(state, SEAM_OK, "%s", reason != NULL ? reason : "");
    return reason == NULL;
}

static seam_status run(void *state, const seam_call *call) {
    return check(state, find_operation(call)->run(state, call));
}

const seam_plugin *seam_plugin_entry(void) {
    static char version[32];
    static seam_plugin plugin = {.abi_version = SEAM_ABI_VERSION,
                                 .name = "clblast",
                                 .supports = supports,
                                 .run = run,
                                 .version = version,
                                 .open = open_adapter,
                                 .variant_name = variant_name};
    snprintf(version, sizeof version, "%d.%d.%d", CLBLAST_VERSION_MAJOR, CLBLAST_VERSION_MINOR,
             CLBLAST_VERSION_PATCH);
    return seam_cl_fill_slots(&plugin);
}
