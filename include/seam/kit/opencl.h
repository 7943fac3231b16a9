/* Device choice, memory, error text and program building for any OpenCL plug-in.
 * Header-only, for C and C++; link with the ICD loader (-lOpenCL).
 *
 *   const seam_plugin *seam_plugin_entry(void) {
 *       static seam_plugin plugin = {SEAM_ABI_VERSION, "mine", supports, run};
 *       return seam_cl_fill_slots(&plugin);
 *   }
 *
 * `state` is then a seam_cl, and each tensor's `data` a cl_mem. For more state, make a seam_cl the
 * first member of your own struct, and call seam_cl_init and seam_cl_destroy from your own `open`
 * and `close`.
 */
#ifndef SEAM_KIT_OPENCL_H
#define SEAM_KIT_OPENCL_H

#include <seam/kit/opencl_device.h>
#include <seam/kit/opencl_programs.h>

/* The `open` slot of a plug-in whose only option is `device`. */
static inline seam_status seam_cl_open(const seam_option *options, size_t count, void **state) {
    seam_cl *cl = (seam_cl *)calloc(1, sizeof(seam_cl));
    *state = cl;
    if (cl == NULL) return SEAM_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(options[i].name, "device") == 0) continue;
        return seam_cl_fail(cl, SEAM_ERROR, "unknown option '%s'; the only one is device",
                            options[i].name);
    }
    return seam_cl_init(cl, options, count);
}

static inline void seam_cl_close(void *state) {
    seam_cl_destroy((seam_cl *)state);
    free(state);
}

static inline void seam_cl_describe(void *state, seam_description *description) {
    const seam_cl *cl = (const seam_cl *)state;
    description->device.device_type = kDLOpenCL;
    description->device_name = cl->name;
    description->driver = cl->driver;
    description->memory_bytes = cl->memory_bytes;
    if (cl->is_cpu) description->traits |= SEAM_RUNS_ON_HOST;
    if (cl->is_simulator) description->traits |= SEAM_SIMULATOR;
}

/* Memory */

static inline seam_status seam_cl_buffer(seam_cl *cl, void *host, size_t bytes, void **memory) {
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (host != NULL ? CL_MEM_USE_HOST_PTR : 0);
    cl_int error = CL_SUCCESS;
    *memory = clCreateBuffer(cl->context, flags, bytes, host, &error);
    if (error == CL_INVALID_BUFFER_SIZE || error == CL_OUT_OF_RESOURCES) {
        return seam_cl_fail(cl, SEAM_OUT_OF_MEMORY, "the device has no buffer of %zu bytes", bytes);
    }
    return seam_cl_check(cl, error, "clCreateBuffer");
}

static inline seam_status seam_cl_allocate(void *state, size_t bytes, void **memory) {
    return seam_cl_buffer((seam_cl *)state, NULL, bytes, memory);
}

static inline seam_status seam_cl_adopt(void *state, void *host, size_t bytes, void **memory) {
    seam_cl *cl = (seam_cl *)state;
    return cl->is_cpu ? seam_cl_buffer(cl, host, bytes, memory) : SEAM_ERROR;
}

static inline void seam_cl_release(void *state, void *memory) {
    (void)state;
    clReleaseMemObject((cl_mem)memory);
}

static inline seam_status seam_cl_upload(void *state, void *memory, size_t offset, const void *host,
                                         size_t bytes) {
    seam_cl *cl = (seam_cl *)state;
    const cl_int error = clEnqueueWriteBuffer(cl->queue, (cl_mem)memory, CL_TRUE, offset, bytes,
                                              host, 0, NULL, NULL);
    return seam_cl_check(cl, error, "clEnqueueWriteBuffer");
}

static inline seam_status seam_cl_download(void *state, void *host, void *memory, size_t offset,
                                           size_t bytes) {
    seam_cl *cl = (seam_cl *)state;
    const cl_int error =
        clEnqueueReadBuffer(cl->queue, (cl_mem)memory, CL_TRUE, offset, bytes, host, 0, NULL, NULL);
    return seam_cl_check(cl, error, "clEnqueueReadBuffer");
}

static inline seam_status seam_cl_copy(void *state, void *to, void *from, size_t bytes) {
    seam_cl *cl = (seam_cl *)state;
    const cl_int error =
        clEnqueueCopyBuffer(cl->queue, (cl_mem)from, (cl_mem)to, 0, 0, bytes, 0, NULL, NULL);
    return seam_cl_check(cl, error, "clEnqueueCopyBuffer");
}

/* Time */

static inline seam_status seam_cl_synchronize(void *state) {
    seam_cl *cl = (seam_cl *)state;
    return seam_cl_check(cl, clFinish(cl->queue), "clFinish");
}

/* A clock from marker events, for a plug-in that asks for it. It is not the default: some drivers
 * give markers no time, and both ends wait for the queue, so the host's clock tells as much. */
static inline seam_status seam_cl_timer_start(void *state) {
    seam_cl *cl = (seam_cl *)state;
    if (cl->timer != NULL) clReleaseEvent(cl->timer);
    cl->timer = NULL;
    cl_int error = clEnqueueMarkerWithWaitList(cl->queue, 0, NULL, &cl->timer);
    if (error == CL_SUCCESS) error = clFinish(cl->queue);
    return seam_cl_check(cl, error, "starting the timer");
}

static inline seam_status seam_cl_timer_stop(void *state, double *seconds) {
    seam_cl *cl = (seam_cl *)state;
    cl_event marks[2] = {cl->timer, NULL};
    cl_ulong nanoseconds[2] = {0, 0};
    cl_int error = clEnqueueMarkerWithWaitList(cl->queue, 0, NULL, &marks[1]);
    if (error == CL_SUCCESS) error = clFinish(cl->queue);
    for (int i = 0; i < 2 && error == CL_SUCCESS; i++) {
        error = clGetEventProfilingInfo(marks[i], CL_PROFILING_COMMAND_END, sizeof(cl_ulong),
                                        &nanoseconds[i], NULL);
    }
    if (marks[1] != NULL) clReleaseEvent(marks[1]);
    *seconds = (double)(nanoseconds[1] - nanoseconds[0]) * 1e-9;
    return seam_cl_check(cl, error, "reading the timer");
}

/* Gives every slot above that `plugin` has left empty, but for the clock, and returns `plugin`. */
static inline const seam_plugin *seam_cl_fill_slots(seam_plugin *plugin) {
#define SEAM_CL_DEFAULT(slot) plugin->slot = plugin->slot != NULL ? plugin->slot : seam_cl_##slot
    SEAM_CL_DEFAULT(open);
    SEAM_CL_DEFAULT(close);
    SEAM_CL_DEFAULT(message);
    SEAM_CL_DEFAULT(device_name);
    SEAM_CL_DEFAULT(describe);
    SEAM_CL_DEFAULT(allocate);
    SEAM_CL_DEFAULT(release);
    SEAM_CL_DEFAULT(upload);
    SEAM_CL_DEFAULT(download);
    SEAM_CL_DEFAULT(adopt);
    SEAM_CL_DEFAULT(copy);
    SEAM_CL_DEFAULT(synchronize);
    if (plugin->timer_start != NULL || plugin->timer_stop != NULL) {
        SEAM_CL_DEFAULT(timer_start);
        SEAM_CL_DEFAULT(timer_stop);
    }
#undef SEAM_CL_DEFAULT
    return plugin;
}

#endif
