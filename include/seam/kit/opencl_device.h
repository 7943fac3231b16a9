/* An OpenCL plug-in's state, its errors and its choice of device. Part of <seam/kit/opencl.h>. */
#ifndef SEAM_KIT_OPENCL_DEVICE_H
#define SEAM_KIT_OPENCL_DEVICE_H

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
    if (error != CL_SUCCESS) {
        return seam_cl_fail(cl, SEAM_NO_DEVICE, "the driver cannot open %s: %s (%d)", cl->name,
                            seam_cl_error_name(error), error);
    }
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

#endif
