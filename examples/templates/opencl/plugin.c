/* Launches kernel.cl. The kit opens the device, and gives seam its memory. */
#include <seam/kit/opencl.h>
#include <seam/tensor.h>

enum { GROUP_SIZE = 64, ITEMS_PER_WORK_ITEM = 16, MOST_GROUPS = 512 };

static const char source[] = {
#include "kernel.cl.inc"
};

static cl_kernel sum;
static size_t group_size = GROUP_SIZE; /* or less, if the driver asks for it */

static seam_status open_device(const seam_option *options, size_t count, void **state) {
    const char *text = source;
    char flags[32];
    snprintf(flags, sizeof flags, "-DGROUP_SIZE=%d", GROUP_SIZE);
    cl_program program = NULL;
    seam_status status = seam_cl_open(options, count, state);
    if (status == SEAM_OK) status = seam_cl_build(*state, &text, 1, flags, &program);
    if (status != SEAM_OK) return status;
    cl_int error = CL_SUCCESS;
    sum = clCreateKernel(program, "sum", &error);
    clReleaseProgram(program);
    while (!error && group_size > seam_cl_work_group_limit(*state, sum)) group_size /= 2;
    return seam_cl_check(*state, error, "clCreateKernel");
}

static void close_device(void *state) {
    clReleaseKernel(sum);
    seam_cl_close(state);
}

/* Sees types, shapes, strides and parameters, but no data. Decline whatever `run` cannot do. */
static bool supports(void *state, const seam_call *call) {
    (void)state;
    const bool is_sum = strcmp(call->op, "reduce") == 0 && seam_is(call, "combine", "sum");
    if (!is_sum || seam_int(call, "has_init") || call->inputs[0].ndim != 1) return false;
    return seam_type_of(call->inputs) == SEAM_I32 && seam_type_of(call->outputs) == SEAM_I32;
}

/* Each tensor's `data` is a cl_mem, and the output is full of garbage. */
static seam_status run(void *state, const seam_call *call) {
    seam_cl *cl = state;
    const DLTensor *in = &call->inputs[0], *out = &call->outputs[0];
    const cl_long n = in->shape[0], stride = in->strides[0];
    const cl_long first = in->byte_offset / sizeof(cl_int), at = out->byte_offset / sizeof(cl_int);
    const size_t enough = 1 + n / (group_size * ITEMS_PER_WORK_ITEM);
    const size_t local = group_size, global = local * (enough < MOST_GROUPS ? enough : MOST_GROUPS);
    const cl_int zero = 0;

    cl_int error = clEnqueueFillBuffer(cl->queue, out->data, &zero, sizeof zero, out->byte_offset,
                                       sizeof zero, 0, NULL, NULL);
    if (!error) error = clSetKernelArg(sum, 0, sizeof(cl_mem), &in->data);
    if (!error) error = clSetKernelArg(sum, 1, sizeof first, &first);
    if (!error) error = clSetKernelArg(sum, 2, sizeof n, &n);
    if (!error) error = clSetKernelArg(sum, 3, sizeof stride, &stride);
    if (!error) error = clSetKernelArg(sum, 4, sizeof(cl_mem), &out->data);
    if (!error) error = clSetKernelArg(sum, 5, sizeof at, &at);
    if (!error) error = clEnqueueNDRangeKernel(cl->queue, sum, 1, NULL, &global, &local, 0, 0, 0);
    return seam_cl_check(cl, error, "launching sum");
}

const seam_plugin *seam_plugin_entry(void) {
    static seam_plugin plugin = {
        .abi_version = SEAM_ABI_VERSION,
        .name = "@NAME@",
        .supports = supports,
        .run = run,
        .open = open_device,
        .close = close_device,
    };
    return seam_cl_fill_slots(&plugin);
}
