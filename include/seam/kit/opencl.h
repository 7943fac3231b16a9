/* Device choice, memory, timers, error text and program building for any OpenCL plug-in.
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

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include <seam/plugin.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { SEAM_CL_MAX_DEVICES = 64, SEAM_CL_TEXT_SIZE = 256, SEAM_CL_MESSAGE_SIZE = 2048 };

typedef struct seam_cl {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* in order */
    cl_event timer;
    uint64_t memory_bytes;
    bool is_cpu;
    bool is_simulator;
    char name[SEAM_CL_TEXT_SIZE];
    char driver[2 * SEAM_CL_TEXT_SIZE];
    char message[SEAM_CL_MESSAGE_SIZE];
} seam_cl;

/* Errors */

/* Sets the text that the `message` slot gives, and returns `status`. */
__attribute__((format(printf, 3, 4))) static inline seam_status
seam_cl_fail(seam_cl *cl, seam_status status, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(cl->message, sizeof cl->message, pattern, arguments);
    va_end(arguments);
    return status;
}

static inline const char *seam_cl_error_name(cl_int error) {
#define SEAM_CL_NAME(code)                                                                         \
    case code: return #code
    switch (error) {
        SEAM_CL_NAME(CL_DEVICE_NOT_AVAILABLE);
        SEAM_CL_NAME(CL_COMPILER_NOT_AVAILABLE);
        SEAM_CL_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        SEAM_CL_NAME(CL_OUT_OF_RESOURCES);
        SEAM_CL_NAME(CL_OUT_OF_HOST_MEMORY);
        SEAM_CL_NAME(CL_MEM_COPY_OVERLAP);
        SEAM_CL_NAME(CL_BUILD_PROGRAM_FAILURE);
        SEAM_CL_NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET);
        SEAM_CL_NAME(CL_INVALID_VALUE);
        SEAM_CL_NAME(CL_INVALID_COMMAND_QUEUE);
        SEAM_CL_NAME(CL_INVALID_MEM_OBJECT);
        SEAM_CL_NAME(CL_INVALID_BUILD_OPTIONS);
        SEAM_CL_NAME(CL_INVALID_KERNEL_NAME);
        SEAM_CL_NAME(CL_INVALID_KERNEL);
        SEAM_CL_NAME(CL_INVALID_ARG_INDEX);
        SEAM_CL_NAME(CL_INVALID_ARG_VALUE);
        SEAM_CL_NAME(CL_INVALID_ARG_SIZE);
        SEAM_CL_NAME(CL_INVALID_KERNEL_ARGS);
        SEAM_CL_NAME(CL_INVALID_WORK_GROUP_SIZE);
        SEAM_CL_NAME(CL_INVALID_WORK_ITEM_SIZE);
        SEAM_CL_NAME(CL_INVALID_BUFFER_SIZE);
        SEAM_CL_NAME(CL_INVALID_GLOBAL_WORK_SIZE);
    default: return "an OpenCL error";
    }
#undef SEAM_CL_NAME
}

/* The status for an OpenCL result. On an error, the message names `what` was being done. */
static inline seam_status seam_cl_check(seam_cl *cl, cl_int error, const char *what) {
    if (error == CL_SUCCESS) return SEAM_OK;
    seam_status status = SEAM_ERROR;
    if (error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY) {
        status = SEAM_OUT_OF_MEMORY;
    } else if (error == CL_OUT_OF_RESOURCES || error == CL_DEVICE_NOT_AVAILABLE ||
               error == CL_INVALID_COMMAND_QUEUE) {
        status = SEAM_DEVICE_LOST; /* how GPU drivers report a kernel that faulted */
    }
    return seam_cl_fail(cl, status, "%s: %s (%d)", what, seam_cl_error_name(error), error);
}

static inline const char *seam_cl_message(void *state) {
    return state == NULL ? "out of memory" : ((seam_cl *)state)->message;
}

/* Devices */

/* Lists the devices of all platforms, GPUs first, so that device 0 is a GPU where there is one. */
static inline cl_uint seam_cl_devices(cl_device_id devices[SEAM_CL_MAX_DEVICES]) {
    cl_platform_id platforms[SEAM_CL_MAX_DEVICES];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(SEAM_CL_MAX_DEVICES, platforms, &platform_count) != CL_SUCCESS) return 0;
    cl_uint count = 0;
    cl_uint gpus = 0;
    for (cl_uint p = 0; p < platform_count && p < SEAM_CL_MAX_DEVICES; p++) {
        cl_device_id own[SEAM_CL_MAX_DEVICES];
        cl_uint found = 0;
        const cl_int error =
            clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, SEAM_CL_MAX_DEVICES, own, &found);
        for (cl_uint d = 0; error == CL_SUCCESS && d < found && count < SEAM_CL_MAX_DEVICES; d++) {
            cl_device_type type = 0;
            clGetDeviceInfo(own[d], CL_DEVICE_TYPE, sizeof type, &type, NULL);
            const cl_uint at = (type & CL_DEVICE_TYPE_GPU) != 0 ? gpus++ : count;
            memmove(&devices[at + 1], &devices[at], (count++ - at) * sizeof(cl_device_id));
            devices[at] = own[d];
        }
    }
    return count;
}

static inline const char *seam_cl_device_name(uint32_t index) {
    static char name[SEAM_CL_TEXT_SIZE];
    cl_device_id devices[SEAM_CL_MAX_DEVICES];
    if (index >= seam_cl_devices(devices)) return NULL;
    const cl_int error = clGetDeviceInfo(devices[index], CL_DEVICE_NAME, sizeof name, name, NULL);
    return error == CL_SUCCESS ? name : "unnamed device";
}

/* Reads an option's value as a whole number from `least` to `most`. */
static inline seam_status seam_cl_number(seam_cl *cl, const seam_option *option, long least,
                                         long most, long *number) {
    char *end = NULL;
    *number = strtol(option->value, &end, 10);
    if (end != option->value && *end == '\0' && *number >= least && *number <= most) return SEAM_OK;
    return seam_cl_fail(cl, SEAM_ERROR, "%s=%s: expected a whole number from %ld to %ld",
                        option->name, option->value, least, most);
}

/* Reads what `describe` reports, and returns the device's platform. */
static inline cl_platform_id seam_cl_identify(seam_cl *cl) {
    cl_platform_id platform = NULL;
    cl_device_type type = 0;
    cl_ulong memory = 0;
    char vendor[SEAM_CL_TEXT_SIZE] = "";
    char version[SEAM_CL_TEXT_SIZE] = "";
    clGetDeviceInfo(cl->device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    clGetDeviceInfo(cl->device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    clGetDeviceInfo(cl->device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL);
    clGetDeviceInfo(cl->device, CL_DEVICE_NAME, sizeof cl->name, cl->name, NULL);
    clGetDeviceInfo(cl->device, CL_DRIVER_VERSION, sizeof version, version, NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof vendor, vendor, NULL);
    snprintf(cl->driver, sizeof cl->driver, "%s %s", vendor, version);
    cl->memory_bytes = memory;
    /* Oclgrind claims every device type at once. */
    cl->is_cpu = (type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) == CL_DEVICE_TYPE_CPU;
    cl->is_simulator = strcmp(vendor, "Oclgrind") == 0;
    return platform;
}

/* Opens, in a zeroed `cl`, the device that `device=N` names, or device 0. Other options are left
 * to the caller. */
static inline seam_status seam_cl_init(seam_cl *cl, const seam_option *options, size_t count) {
    cl_device_id devices[SEAM_CL_MAX_DEVICES];
    const long device_count = seam_cl_devices(devices);
    if (device_count == 0) {
        return seam_cl_fail(cl, SEAM_NO_DEVICE,
                            "no OpenCL device: install a driver, such as pocl-opencl-icd");
    }
    long index = 0;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(options[i].name, "device") != 0) continue;
        const seam_status status = seam_cl_number(cl, &options[i], 0, device_count - 1, &index);
        if (status != SEAM_OK) return status;
    }
    cl->device = devices[index];
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)seam_cl_identify(cl), 0};
    cl_int error = CL_SUCCESS;
    cl->context = clCreateContext(properties, 1, &cl->device, NULL, NULL, &error);
    if (error != CL_SUCCESS) return seam_cl_check(cl, error, "clCreateContext");
    cl->queue = clCreateCommandQueue(cl->context, cl->device, CL_QUEUE_PROFILING_ENABLE, &error);
    if (error != CL_SUCCESS) clReleaseContext(cl->context);
    return seam_cl_check(cl, error, "clCreateCommandQueue");
}

static inline void seam_cl_destroy(seam_cl *cl) {
    clFinish(cl->queue);
    if (cl->timer != NULL) clReleaseEvent(cl->timer);
    clReleaseCommandQueue(cl->queue);
    clReleaseContext(cl->context);
}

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

/* Programs */

/* Builds `count` source strings as one program. On an error, the message is the compiler's log. */
static inline seam_status seam_cl_build(seam_cl *cl, const char *const *sources, size_t count,
                                        const char *options, cl_program *program) {
    cl_int error = CL_SUCCESS;
    *program = clCreateProgramWithSource(cl->context, (cl_uint)count, (const char **)sources, NULL,
                                         &error);
    if (error != CL_SUCCESS) return seam_cl_check(cl, error, "clCreateProgramWithSource");
    error = clBuildProgram(*program, 1, &cl->device, options, NULL, NULL);
    const seam_status status = seam_cl_check(cl, error, "clBuildProgram");
    if (status == SEAM_OK) return status;

    size_t size = 0;
    clGetProgramBuildInfo(*program, cl->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = (char *)calloc(size + 1, 1);
    if (log != NULL && size > 1) {
        clGetProgramBuildInfo(*program, cl->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
        seam_cl_fail(cl, status, "the OpenCL program does not build: %s", log);
    }
    free(log);
    clReleaseProgram(*program);
    *program = NULL;
    return status;
}

/* Gives every slot above that `plugin` has left empty, and returns `plugin`. */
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
    SEAM_CL_DEFAULT(timer_start);
    SEAM_CL_DEFAULT(timer_stop);
#undef SEAM_CL_DEFAULT
    return plugin;
}

#endif
