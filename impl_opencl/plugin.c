/* The `opencl` plug-in's slots. The kit supplies devices and memory. */
#include "task.h"

static const struct operation {
    const char *name;
    void (*run)(task *t, const seam_call *call);
} operations[] = {
#define SEAM_OP(name) {#name, run_##name},
#include "ops.def"
#undef SEAM_OP
};

SEAM_OPERATIONS("transpose", "gather", "scatter", "top_k", "segmented_reduce", "softmax",
                "normalize");

static task start_task(backend *b, const seam_call *call) {
    return (task){
        .backend = b, .call = call, .tuning = b->variants.list[call->variant % b->variants.count]};
}

static seam_status perform(task *t) {
    for (size_t i = 0; i < sizeof operations / sizeof operations[0]; i++) {
        if (strcmp(operations[i].name, t->call->op) != 0) continue;
        operations[i].run(t, t->call);
        return t->status;
    }
    return seam_cl_fail(&t->backend->cl, SEAM_ERROR, "unknown operation '%s'", t->call->op);
}

/* Shrinks the work-group until every kernel of the call allows it, and gives the scratch memory
 * that the call then takes. A kernel's limit is known only once it is built. */
static i64 fit_to_kernels(task *t) {
    for (;;) {
        i64 limit = t->tuning.work_group;
        task trial = *t;
        trial.rehearsal = true;
        trial.work_group_limit = &limit;
        perform(&trial);
        if (limit == t->tuning.work_group || t->tuning.work_group == 1) return trial.scratch_bytes;
        t->backend->has_narrow_kernels = true;
        t->tuning.work_group /= 2;
    }
}

static bool supports(void *state, const seam_call *call) {
    task t = start_task(state, call);
    t.rehearsal = true;
    return perform(&t) == SEAM_OK;
}

static size_t scratch_size(void *state, const seam_call *call) {
    task t = start_task(state, call);
    return (size_t)fit_to_kernels(&t);
}

/* `scratch_size` has seen this call already, so on most devices nothing needs fitting again. */
static seam_status run(void *state, const seam_call *call) {
    task t = start_task(state, call);
    if (t.backend->has_narrow_kernels) fit_to_kernels(&t);
    return perform(&t);
}

static cl_device_fp_config fp_config(const backend *b, cl_device_info which) {
    cl_device_fp_config config = 0;
    clGetDeviceInfo(b->cl.device, which, sizeof config, &config, NULL);
    return config;
}

static bool has_extension(const backend *b, const char *name) {
    size_t size = 0;
    clGetDeviceInfo(b->cl.device, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    char *names = calloc(size + 1, 1);
    if (names == NULL) return false;
    clGetDeviceInfo(b->cl.device, CL_DEVICE_EXTENSIONS, size, names, NULL);
    const bool found = strstr(names, name) != NULL;
    free(names);
    return found;
}

static seam_status open_backend(const seam_option *options, size_t count, void **state) {
    backend *b = calloc(1, sizeof *b);
    *state = b;
    if (b == NULL) return SEAM_OUT_OF_MEMORY;
    seam_status status = seam_cl_init(&b->cl, options, count);
    if (status != SEAM_OK) return status;
    b->has_fp64 = fp_config(b, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
    b->has_wide_atomics = has_extension(b, "cl_khr_int64_base_atomics");
    b->keeps_subnormals = (fp_config(b, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM) != 0;
    status = choose_variants(&b->cl, options, count, &b->variants);
    if (status == SEAM_OK) status = seam_cl_check_compiler(&b->cl, BUILD_OPTIONS);
    if (status != SEAM_OK) seam_cl_destroy(&b->cl);
    return status;
}

static void close_backend(void *state) {
    backend *b = state;
    release_programs(b->programs);
    seam_cl_close(b);
}

static void describe(void *state, seam_description *description) {
    const backend *b = state;
    seam_cl_describe(state, description);
    description->traits |= SEAM_REFERENCE_HASH | (b->keeps_subnormals ? SEAM_KEEPS_SUBNORMALS : 0);
}

static const char *variant_name(void *state, uint32_t index) {
    const backend *b = state;
    return index < b->variants.count ? b->variants.list[index].name : NULL;
}

const seam_plugin *seam_plugin_entry(void) {
    static seam_plugin plugin = {
        .abi_version = SEAM_ABI_VERSION,
        .name = "opencl",
        .version = PLUGIN_VERSION,
        .supports = supports,
        .run = run,
        .open = open_backend,
        .close = close_backend,
        .describe = describe,
        .scratch_size = scratch_size,
        .variant_name = variant_name,
    };
    return seam_cl_fill_slots(&plugin);
}
