/* Ready-made slots for a CUDA plug-in, in C or C++. Part of <seam/kit/cuda.h>. */
#ifndef SEAM_KIT_CUDA_SLOTS_H
#define SEAM_KIT_CUDA_SLOTS_H

#include <cuda_runtime_api.h>
#include <seam/plugin.h>
#ifdef SEAM_EMULATOR
#include <seam/kit/cuda_schedules.h>
#else
#include <seam/kit/cuda_probe.h>
#include <seam/kit/cuda_ptx.h>
#endif

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* The `state` that every slot receives. */
typedef struct seam_cuda {
    int device;
    struct cudaDeviceProp properties;
    cudaStream_t stream; /* queue all work here */
    cudaEvent_t start, stop;
    char driver[64];
    char message[2048];
#ifdef SEAM_EMULATOR
    seam_cuda_schedules schedules;
#endif
} seam_cuda;

/* Sets the message and returns false, so `supports` can `return seam_cuda_decline(state, "...")`.
 */
__attribute__((format(printf, 2, 3))) static inline bool
seam_cuda_decline(void *state, const char *format, ...) {
    seam_cuda *cuda = (seam_cuda *)state;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cuda->message, sizeof cuda->message, format, arguments);
    va_end(arguments);
    return false;
}

/* The status for a runtime call's result. An error also sets the message. */
static inline seam_status seam_cuda_status(void *state, cudaError_t error) {
    if (error == cudaSuccess) return SEAM_OK;
    seam_cuda_decline(state, "%s (%s)", cudaGetErrorString(error), cudaGetErrorName(error));
    (void)cudaGetLastError();
    if (error == cudaErrorMemoryAllocation) return SEAM_OUT_OF_MEMORY;
#ifdef SEAM_EMULATOR
    cudaDeviceReset();
    return SEAM_ERROR;
#else
    if (seam_cuda_is_ptx()) {
        const char *report = seam_ptx_take_report();
        if (report) seam_cuda_decline(state, "%s", report);
        return SEAM_ERROR;
    }
    /* A kernel's fault outlasts being read, and spoils the context for good. */
    return cudaDeviceSynchronize() == cudaSuccess ? SEAM_ERROR : SEAM_DEVICE_LOST;
#endif
}

/* `text` as a whole number from `least` to `most`, or -1. */
static inline int seam_cuda_number(const char *text, int least, int most) {
    char *end;
    const long number = strtol(text, &end, 10);
    return end != text && !*end && number >= least && number <= most ? (int)number : -1;
}

static inline bool seam_cuda_take_option(seam_cuda *cuda, const char *name, const char *value) {
    if (strcmp(name, "device") == 0) {
        cuda->device = seam_cuda_number(value, 0, 1 << 20);
        return cuda->device >= 0 || seam_cuda_decline(cuda, "device=%s is not a number", value);
    }
#ifdef SEAM_EMULATOR
    const bool threads = strcmp(name, "threads") == 0;
    if (threads || strcmp(name, "blocks") == 0) {
        const int order = seam_cuda_order(value);
        seam_cuda_pin(&cuda->schedules, threads ? order : -1, threads ? -1 : order, -1);
        return order >= 0 ||
               seam_cuda_decline(cuda, "%s=%s is not forward, reverse or shuffled", name, value);
    }
    if (strcmp(name, "resident") == 0) {
        const int count = seam_cuda_number(value, 1, EMULATOR_MAX_RESIDENT_BLOCKS);
        seam_cuda_pin(&cuda->schedules, -1, -1, count);
        return count > 0 || seam_cuda_decline(cuda, "resident=%s is not from 1 to 64", value);
    }
    if (strcmp(name, "multiprocessors") == 0) {
        const int count = seam_cuda_number(value, 1, 1024);
        if (count > 0) emulator_set_multiprocessors(count);
        return count > 0 || seam_cuda_decline(cuda, "%s=%s is not from 1 to 1024", name, value);
    }
    const char *known = "device, threads, blocks, resident and multiprocessors";
#else
    if (seam_cuda_is_ptx()) {
        const char *problem = seam_ptx_set_option(name, value);
        return !problem || seam_cuda_decline(cuda, "%s", problem);
    }
    const char *known = "device";
#endif
    return seam_cuda_decline(cuda, "unknown option '%s' (it takes %s)", name, known);
}

static inline seam_status seam_cuda_find_device(seam_cuda *cuda) {
    int count = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    if (error == cudaErrorInsufficientDriver || error == cudaErrorStubLibrary) {
        seam_cuda_decline(cuda, "no NVIDIA driver, or one too old for this CUDA runtime");
        return SEAM_NO_DEVICE;
    }
    if (error == cudaErrorNoDevice || (error == cudaSuccess && count == 0)) {
        seam_cuda_decline(cuda, "the NVIDIA driver finds no GPU");
        return SEAM_NO_DEVICE;
    }
    if (error != cudaSuccess) {
        /* No code of the plug-in's has run yet, so this is the machine's trouble. */
        seam_cuda_decline(cuda, "the NVIDIA driver does not start: %s (%s)",
                          cudaGetErrorString(error), cudaGetErrorName(error));
        return SEAM_NO_DEVICE;
    }
    if (cuda->device < count) return SEAM_OK;
    seam_cuda_decline(cuda, "no device %d: the last is %d", cuda->device, count - 1);
    return SEAM_ERROR;
}

static inline cudaError_t seam_cuda_start_device(seam_cuda *cuda) {
    cudaError_t error = cudaSetDevice(cuda->device);
    if (!error) error = cudaGetDeviceProperties(&cuda->properties, cuda->device);
    /* A blocking stream, so that work left on the default stream is ordered and timed too. */
    if (!error) error = cudaStreamCreate(&cuda->stream);
    if (!error) error = cudaEventCreate(&cuda->start);
    if (!error) error = cudaEventCreate(&cuda->stop);
#ifdef SEAM_EMULATOR
    snprintf(cuda->driver, sizeof cuda->driver, "emulator");
#else
    int driver = 0;
    if (!error) error = cudaDriverGetVersion(&driver);
    snprintf(cuda->driver, sizeof cuda->driver, "CUDA driver %d.%d, runtime %d.%d", driver / 1000,
             driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    if (seam_cuda_is_ptx()) snprintf(cuda->driver, sizeof cuda->driver, "PTX emulator");
#endif
    return error;
}

/* SEAM_NO_DEVICE if this GPU and driver cannot load the plug-in's kernels. */
static inline seam_status seam_cuda_check_loading(seam_cuda *cuda) {
#ifndef SEAM_EMULATOR
    const cudaError_t error = seam_cuda_load_probe();
    if (seam_cuda_is_load_error(error)) {
        const int architecture = 10 * cuda->properties.major + cuda->properties.minor;
        seam_cuda_decline(
            cuda,
            "%.100s (%s) cannot load these kernels: %s. Build them for sm_%d, as with "
            "-DCMAKE_CUDA_ARCHITECTURES=%d",
            cuda->properties.name, cuda->driver, cudaGetErrorString(error), architecture,
            architecture);
        return SEAM_NO_DEVICE;
    }
    (void)cudaGetLastError(); /* any other trouble is for the cases to show */
#endif
    (void)cuda;
    return SEAM_OK;
}

static inline seam_status seam_cuda_open(const seam_option *options, size_t count, void **state) {
    seam_cuda *cuda = (seam_cuda *)calloc(1, sizeof *cuda);
    *state = cuda;
    if (!cuda) return SEAM_OUT_OF_MEMORY;
#ifdef SEAM_EMULATOR
    seam_cuda_default_schedules(&cuda->schedules);
#else
    if (seam_cuda_is_ptx()) seam_ptx_keep_reports();
#endif
    for (size_t i = 0; i < count; i++) {
        if (!seam_cuda_take_option(cuda, options[i].name, options[i].value)) return SEAM_ERROR;
    }
    const seam_status found = seam_cuda_find_device(cuda);
    if (found != SEAM_OK) return found;
    if (seam_cuda_status(cuda, seam_cuda_start_device(cuda)) != SEAM_OK) return SEAM_ERROR;
    return seam_cuda_check_loading(cuda);
}

static inline void seam_cuda_close(void *state) {
    seam_cuda *cuda = (seam_cuda *)state;
    cudaEventDestroy(cuda->start);
    cudaEventDestroy(cuda->stop);
    cudaStreamDestroy(cuda->stream);
    free(cuda);
}

/* A message is given once, so that a later decline without a reason does not inherit it. */
static inline const char *seam_cuda_message(void *state) {
    seam_cuda *cuda = (seam_cuda *)state;
    static char given[sizeof cuda->message];
    if (!cuda) return "out of memory";
    memcpy(given, cuda->message, sizeof given);
    cuda->message[0] = '\0';
    return given;
}

static inline const char *seam_cuda_device_name(uint32_t index) {
    static struct cudaDeviceProp properties;
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess || index >= (uint32_t)count) return NULL;
    return cudaGetDeviceProperties(&properties, (int)index) == cudaSuccess ? properties.name : NULL;
}

/* To add traits or tiles, call this from a `describe` of your own. */
static inline void seam_cuda_describe(void *state, seam_description *description) {
    const seam_cuda *cuda = (const seam_cuda *)state;
    description->device_name = cuda->properties.name;
    description->driver = cuda->driver;
#ifdef SEAM_EMULATOR
    description->traits |= SEAM_SIMULATOR;
#else
    if (seam_cuda_is_ptx()) description->traits |= SEAM_SIMULATOR | SEAM_RUNS_ON_HOST;
    description->device.device_type = kDLCUDA;
    description->device.device_id = cuda->device;
    description->memory_bytes = cuda->properties.totalGlobalMem;
#endif
}

static inline seam_status seam_cuda_synchronize(void *state) {
    return seam_cuda_status(state, cudaDeviceSynchronize());
}

static inline seam_status seam_cuda_allocate(void *state, size_t bytes, void **memory) {
    return seam_cuda_status(state, cudaMalloc(memory, bytes));
}

static inline void seam_cuda_release(void *state, void *memory) {
    seam_cuda_status(state, cudaFree(memory));
}

static inline seam_status seam_cuda_transfer(void *state, void *to, const void *from, size_t bytes,
                                             enum cudaMemcpyKind kind) {
    cudaStream_t stream = ((seam_cuda *)state)->stream;
    const cudaError_t error = cudaMemcpyAsync(to, from, bytes, kind, stream);
    return seam_cuda_status(state, error ? error : cudaStreamSynchronize(stream));
}

static inline seam_status seam_cuda_upload(void *state, void *memory, size_t offset,
                                           const void *host, size_t bytes) {
    return seam_cuda_transfer(state, (char *)memory + offset, host, bytes, cudaMemcpyHostToDevice);
}

static inline seam_status seam_cuda_download(void *state, void *host, void *memory, size_t offset,
                                             size_t bytes) {
    return seam_cuda_transfer(state, host, (char *)memory + offset, bytes, cudaMemcpyDeviceToHost);
}

static inline seam_status seam_cuda_copy(void *state, void *to, void *from, size_t bytes) {
    cudaStream_t stream = ((seam_cuda *)state)->stream;
    return seam_cuda_status(state,
                            cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream));
}

static inline seam_status seam_cuda_timer_start(void *state) {
    const seam_cuda *cuda = (const seam_cuda *)state;
    return seam_cuda_status(state, cudaEventRecord(cuda->start, cuda->stream));
}

static inline seam_status seam_cuda_timer_stop(void *state, double *seconds) {
    const seam_cuda *cuda = (const seam_cuda *)state;
    float milliseconds = 0;
    cudaError_t error = cudaEventRecord(cuda->stop, cuda->stream);
    if (!error) error = cudaEventSynchronize(cuda->stop);
    if (!error) error = cudaEventElapsedTime(&milliseconds, cuda->start, cuda->stop);
    *seconds = milliseconds * 1e-3;
    return seam_cuda_status(state, error);
}

/* Queues the work for one call on cuda->stream. The kit itself looks for refused launches. */
typedef cudaError_t (*seam_cuda_launcher)(seam_cuda *cuda, const seam_call *call);

static inline seam_cuda_launcher *seam_cuda_registered_launcher(void) {
    static seam_cuda_launcher launcher;
    return &launcher;
}

/* The body of a `run` slot, for a plug-in that writes its own. */
static inline seam_status seam_cuda_run_with(void *state, const seam_call *call,
                                             seam_cuda_launcher launch) {
    seam_cuda *cuda = (seam_cuda *)state;
#ifdef SEAM_EMULATOR
    seam_cuda_schedule(&cuda->schedules, call);
#else
    if (seam_cuda_is_ptx()) seam_cuda_ptx_begin(call);
#endif
    cudaError_t error = launch(cuda, call);
#ifndef SEAM_EMULATOR
    if (seam_cuda_is_ptx() && seam_ptx_end_tensors() != SEAM_PTX_OK) error = cudaErrorLaunchFailure;
#endif
    return seam_cuda_status(cuda, error ? error : cudaGetLastError());
}

static inline seam_status seam_cuda_run(void *state, const seam_call *call) {
    return seam_cuda_run_with(state, call, *seam_cuda_registered_launcher());
}

/* The name of an emulator's schedule, or NULL past the last. A GPU has none. */
static inline const char *seam_cuda_variant_name(void *state, uint32_t index) {
#ifdef SEAM_EMULATOR
    return seam_cuda_schedule_name(&((seam_cuda *)state)->schedules, index);
#else
    (void)state;
    return seam_cuda_is_ptx() ? seam_ptx_schedule_name(index) : NULL;
#endif
}

/* The whole table. Set `scratch_size`, `version` or any other slot on the result. The source
 * emulator has no memory slots, so that its tensors lie in the harness's guarded host memory. */
static inline seam_plugin *seam_cuda_plugin(const char *name,
                                            bool (*supports)(void *state, const seam_call *call),
                                            seam_cuda_launcher launch) {
    static seam_plugin plugin;
    *seam_cuda_registered_launcher() = launch;
    plugin.abi_version = SEAM_ABI_VERSION;
    plugin.name = name;
    plugin.supports = supports;
    plugin.run = seam_cuda_run;
    plugin.open = seam_cuda_open;
    plugin.close = seam_cuda_close;
    plugin.message = seam_cuda_message;
    plugin.device_name = seam_cuda_device_name;
    plugin.describe = seam_cuda_describe;
    plugin.synchronize = seam_cuda_synchronize;
#ifdef SEAM_EMULATOR
    plugin.variant_name = seam_cuda_variant_name;
#else
    if (seam_cuda_is_ptx()) {
        plugin.name = seam_cuda_ptx_name(name);
        plugin.variant_name = seam_cuda_variant_name;
    }
    plugin.allocate = seam_cuda_allocate;
    plugin.release = seam_cuda_release;
    plugin.upload = seam_cuda_upload;
    plugin.download = seam_cuda_download;
    plugin.copy = seam_cuda_copy;
    plugin.timer_start = seam_cuda_timer_start;
    plugin.timer_stop = seam_cuda_timer_stop;
#endif
    return &plugin;
}

#endif
