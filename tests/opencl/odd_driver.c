/* Preloaded over the ICD loader, this gives the driver the oddity that $ODDITY names. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), #name))

static bool has(const char *oddity) {
    const char *chosen = getenv("ODDITY");
    return chosen != NULL && strcmp(chosen, oddity) == 0;
}

/* The limit differs between the kernels of one call, and need not be a power of two. */
static size_t limit_of(cl_kernel kernel) {
    size_t name_size = 0;
    REAL(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &name_size);
    return name_size % 2 == 0 ? 24 : 48;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): shorter than the header's. */
cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t size, void *value,
                                size_t *used) {
    const cl_int error = REAL(clGetKernelWorkGroupInfo)(kernel, device, name, size, value, used);
    if (has("narrow_kernels") && name == CL_KERNEL_WORK_GROUP_SIZE) {
        *(size_t *)value = limit_of(kernel);
    }
    return error;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                              const size_t *offset, const size_t *all, const size_t *group,
                              cl_uint waits, const cl_event *wait_list, cl_event *event) {
    if (has("narrow_kernels") && group[0] > limit_of(kernel)) return CL_INVALID_WORK_GROUP_SIZE;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, all, group, waits, wait_list,
                                        event);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void *value,
                               size_t *used) {
    const cl_int error = REAL(clGetEventProfilingInfo)(event, name, size, value, used);
    if (has("no_clock")) *(cl_ulong *)value = 0;
    return error;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *data) {
    if (has("no_compiler")) return CL_COMPILER_NOT_AVAILABLE;
    return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *data,
                           cl_int *error) {
    if (!has("no_context")) {
        return REAL(clCreateContext)(properties, count, devices, notify, data, error);
    }
    *error = CL_DEVICE_NOT_AVAILABLE;
    return NULL;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
