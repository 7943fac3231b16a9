/* Streams and events. Under half of the schedules, work is done as soon as it is queued. Under the
 * others it is put off until something waits for it, so that a missing wait gives a wrong result.
 */
#include "emulator/ptx/cuda/runtime.h"

#include <stdlib.h>

typedef struct CUstream_st {
    GQueue tasks;
    uint64_t queued, done;
    unsigned flags;
    int priority;
} stream;

/* The moment at which a stream has done so many tasks. An event is the latest that it recorded. */
typedef struct CUevent_st {
    stream *stream;
    uint64_t count;
} moment;

typedef struct task {
    void (*work)(void *data);
    void *data;
    GArray *waits; /* of moment */
} task;

static stream default_stream;
static GList *busy_streams; /* the one that was given work last comes first */

static stream *stream_of(cudaStream_t handle) {
    return handle == NULL || handle == cudaStreamLegacy || handle == cudaStreamPerThread
               ? &default_stream
               : handle;
}

static moment end_of(stream *s) { return (moment){s, s->queued}; }

static void run_until(moment end) {
    while (end.stream != NULL && end.stream->done < end.count) {
        task *next = g_queue_peek_head(&end.stream->tasks);
        for (guint i = 0; i < next->waits->len; i++)
            run_until(g_array_index(next->waits, moment, i));
        g_queue_pop_head(&end.stream->tasks);
        if (++end.stream->done == end.stream->queued)
            busy_streams = g_list_remove(busy_streams, end.stream);
        if (next->work != NULL && !session_has_report()) next->work(next->data);
        g_array_unref(next->waits);
        g_free(next->data);
        g_free(next);
    }
}

void device_synchronize(void) {
    while (busy_streams != NULL) run_until(end_of(busy_streams->data));
    check_visible_results();
}

static void synchronize_at_exit(void) {
    LOCKED;
    device_synchronize();
}

static void add_task(stream *s, void (*work)(void *data), void *data, moment after) {
    task *added = g_new(task, 1);
    *added = (task){work, data, g_array_new(false, false, sizeof(moment))};
    g_array_append_val(added->waits, after);
    for (const GList *each = busy_streams; each != NULL; each = each->next) {
        stream *other = each->data;
        const bool is_blocking = ((s->flags | other->flags) & cudaStreamNonBlocking) == 0;
        const moment end = end_of(other);
        if (is_blocking && (s == &default_stream) != (other == &default_stream))
            g_array_append_val(added->waits, end);
    }
    g_queue_push_tail(&s->tasks, added);
    s->queued++;
    busy_streams = g_list_prepend(g_list_remove(busy_streams, s), s);

    static bool is_exit_watched;
    if (!is_exit_watched) is_exit_watched = atexit(synchronize_at_exit) == 0;
    if (!session_defers_work()) run_until(end_of(s));
}

void stream_enqueue(cudaStream_t handle, void (*work)(void *data), void *data) {
    add_task(stream_of(handle), work, data, (moment){0});
}

void stream_synchronize(cudaStream_t handle) {
    if (busy_streams != NULL)
        stream_enqueue(handle, NULL, NULL); /* it waits for the blocking streams too */
    run_until(end_of(stream_of(handle)));
}

RUNTIME(cudaDeviceSynchronize, void) {
    LOCKED;
    device_synchronize();
    return finish(cudaSuccess);
}

RUNTIME(cudaThreadSynchronize, void) { return seam_cudaDeviceSynchronize(); }

RUNTIME(cudaStreamSynchronize, cudaStream_t handle) {
    LOCKED;
    stream_synchronize(handle);
    if (busy_streams == NULL) check_visible_results();
    return finish(cudaSuccess);
}

/* A stream is never freed, since events may still name it. */
RUNTIME(cudaStreamCreateWithPriority, cudaStream_t *made, unsigned flags, int priority) {
    LOCKED;
    static GSList *all_streams;
    *made = g_memdup2(&(stream){.flags = flags, .priority = priority}, sizeof(stream));
    all_streams = g_slist_prepend(all_streams, *made);
    return finish(cudaSuccess);
}

RUNTIME(cudaStreamCreateWithFlags, cudaStream_t *made, unsigned flags) {
    return seam_cudaStreamCreateWithPriority(made, flags, 0);
}
RUNTIME(cudaStreamCreate, cudaStream_t *made) {
    return seam_cudaStreamCreateWithPriority(made, 0, 0);
}
RUNTIME(cudaStreamDestroy, cudaStream_t handle) {
    return finish(handle == NULL ? cudaErrorInvalidResourceHandle : cudaSuccess);
}
RUNTIME(cudaStreamQuery, cudaStream_t handle) { return seam_cudaStreamSynchronize(handle); }

RUNTIME(cudaStreamGetFlags, cudaStream_t handle, unsigned *flags) {
    *flags = stream_of(handle)->flags;
    return finish(cudaSuccess);
}

RUNTIME(cudaStreamGetPriority, cudaStream_t handle, int *priority) {
    *priority = stream_of(handle)->priority;
    return finish(cudaSuccess);
}

RUNTIME(cudaStreamIsCapturing, UNUSED cudaStream_t handle, enum cudaStreamCaptureStatus *status) {
    *status = cudaStreamCaptureStatusNone;
    return finish(cudaSuccess);
}

RUNTIME(cudaStreamWaitEvent, cudaStream_t handle, cudaEvent_t event) {
    LOCKED;
    if (event == NULL) return finish(cudaErrorInvalidResourceHandle);
    add_task(stream_of(handle), NULL, NULL, *event);
    return finish(cudaSuccess);
}

typedef void stream_callback(cudaStream_t handle, cudaError_t status, void *argument);

typedef struct host_call {
    cudaHostFn_t function;
    stream_callback *callback;
    cudaStream_t handle;
    void *argument;
} host_call;

static void call_host(void *data) {
    const host_call *call = data;
    if (call->function != NULL) call->function(call->argument);
    if (call->callback != NULL) call->callback(call->handle, cudaSuccess, call->argument);
}

static cudaError_t enqueue_host_call(host_call call) {
    LOCKED;
    stream_enqueue(call.handle, call_host, g_memdup2(&call, sizeof call));
    stream_synchronize(call.handle); /* the host may wait for it by means of its own */
    return finish(cudaSuccess);
}

RUNTIME(cudaLaunchHostFunc, cudaStream_t handle, cudaHostFn_t called, void *argument) {
    return enqueue_host_call((host_call){called, NULL, handle, argument});
}

RUNTIME(cudaStreamAddCallback, cudaStream_t handle, stream_callback *called, void *argument) {
    return enqueue_host_call((host_call){NULL, called, handle, argument});
}

RUNTIME(cudaEventCreate, cudaEvent_t *made) {
    *made = g_new0(moment, 1);
    return finish(cudaSuccess);
}

RUNTIME(cudaEventCreateWithFlags, cudaEvent_t *made) { return seam_cudaEventCreate(made); }

RUNTIME(cudaEventDestroy, cudaEvent_t event) {
    const cudaError_t error = event == NULL ? cudaErrorInvalidResourceHandle : cudaSuccess;
    g_free(event);
    return finish(error);
}

RUNTIME(cudaEventRecord, cudaEvent_t event, cudaStream_t handle) {
    LOCKED;
    if (event == NULL) return finish(cudaErrorInvalidResourceHandle);
    stream_enqueue(handle, NULL, NULL);
    *event = end_of(stream_of(handle));
    return finish(cudaSuccess);
}

RUNTIME(cudaEventRecordWithFlags, cudaEvent_t event, cudaStream_t handle) {
    return seam_cudaEventRecord(event, handle);
}

RUNTIME(cudaEventSynchronize, cudaEvent_t event) {
    LOCKED;
    if (event == NULL) return finish(cudaErrorInvalidResourceHandle);
    run_until(*event);
    return finish(cudaSuccess);
}

RUNTIME(cudaEventQuery, cudaEvent_t event) { return seam_cudaEventSynchronize(event); }

/* The emulator's own time says nothing about a GPU, so every interval is one millisecond. */
RUNTIME(cudaEventElapsedTime, float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    LOCKED;
    if (start == NULL || end == NULL || start->stream == NULL || end->stream == NULL)
        return finish(cudaErrorInvalidResourceHandle);
    run_until(*start);
    run_until(*end);
    *milliseconds = 1;
    return finish(cudaSuccess);
}
