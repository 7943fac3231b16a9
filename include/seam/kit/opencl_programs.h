/* Building OpenCL programs. Part of <seam/kit/opencl.h>. */
#ifndef SEAM_KIT_OPENCL_PROGRAMS_H
#define SEAM_KIT_OPENCL_PROGRAMS_H

#include <seam/kit/opencl_device.h>

static inline void seam_cl_quote_build_log(seam_cl *cl, cl_program program) {
    size_t size = 0;
    clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = (char *)calloc(size + 1, 1);
    if (log != NULL && size > 1) {
        clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
        seam_cl_fail(cl, SEAM_ERROR, "the OpenCL program does not build: %s", log);
    }
    free(log);
}

/* seam_cl_build, without asking whose fault an error is. */
static inline seam_status seam_cl_try_build(seam_cl *cl, const char *const *sources, size_t count,
                                            const char *options, cl_program *program) {
    *program = NULL;
    const char **texts = (const char **)calloc(count + 1, sizeof *texts);
    if (texts == NULL) return seam_cl_check(cl, CL_OUT_OF_HOST_MEMORY, "building a program");
    /* Or the log would name the driver's temporary file. A byte order mark may only come first. */
    texts[0] = "#line 1 \"<program source>\"\n";
    for (size_t i = 0; i < count; i++) {
        const bool has_mark = sources[i] != NULL && strncmp(sources[i], "\xEF\xBB\xBF", 3) == 0;
        texts[i + 1] = has_mark ? sources[i] + 3 : sources[i];
    }
    cl_int error = CL_SUCCESS;
    *program = clCreateProgramWithSource(cl->context, (cl_uint)count + 1, texts, NULL, &error);
    free((void *)texts);
    if (error != CL_SUCCESS) return seam_cl_check(cl, error, "clCreateProgramWithSource");
    error = clBuildProgram(*program, 1, &cl->device, options, NULL, NULL);
    const seam_status status = seam_cl_check(cl, error, "clBuildProgram");
    if (status == SEAM_OK) return status;
    seam_cl_quote_build_log(cl, *program);
    clReleaseProgram(*program);
    *program = NULL;
    return status;
}

/* SEAM_NO_DEVICE if the driver cannot build even a one-line kernel with these options. Call it
 * from `open` if your programs are built later. */
static inline seam_status seam_cl_check_compiler(seam_cl *cl, const char *options) {
    const char *const source = "kernel void probe(global int *out) { *out = 1; }\n";
    seam_cl trial = *cl; /* keeps the caller's message */
    cl_program program = NULL;
    if (seam_cl_try_build(&trial, &source, 1, options, &program) != SEAM_OK) {
        return seam_cl_fail(cl, SEAM_NO_DEVICE,
                            "the OpenCL driver (%s) builds no kernel at all: %s", cl->driver,
                            trial.message);
    }
    clReleaseProgram(program);
    return SEAM_OK;
}

/* Builds `count` source strings as one program. On an error, the message is the compiler's log, and
 * the status is SEAM_NO_DEVICE if the driver builds nothing else either. */
static inline seam_status seam_cl_build(seam_cl *cl, const char *const *sources, size_t count,
                                        const char *options, cl_program *program) {
    const seam_status status = seam_cl_try_build(cl, sources, count, options, program);
    if (status == SEAM_ERROR && seam_cl_check_compiler(cl, "") != SEAM_OK) return SEAM_NO_DEVICE;
    return status;
}

/* The most work-items that a group of `kernel` may have. A kernel that needs many registers gets
 * fewer than the device's own limit. */
static inline size_t seam_cl_work_group_limit(const seam_cl *cl, cl_kernel kernel) {
    size_t limit = SIZE_MAX;
    clGetKernelWorkGroupInfo(kernel, cl->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
                             NULL);
    return limit;
}

#endif
