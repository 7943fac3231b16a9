#include "perf/worker/wait_meter.h"

#include <fcntl.h>
#include <unistd.h>

/* The files stay open, so that a reading is over before a thread pool goes to sleep. */
enum { MOST_THREADS = 256 };

/* The fields of /proc/PID/task/TID/schedstat. */
enum { RAN_NANOSECONDS, WAITED_NANOSECONDS, TURNS, FIELDS };

typedef struct watched_thread {
    int descriptor;
    int64_t counts[FIELDS];
} watched_thread;

wait_meter wait_meter_open(void) {
    const wait_meter made = {g_array_new(false, false, sizeof(watched_thread))};
    g_autoptr(GDir) tasks = g_dir_open("/proc/self/task", 0, NULL);
    for (const char *name;
         tasks && made.threads->len < MOST_THREADS && (name = g_dir_read_name(tasks));) {
        g_autofree char *path = g_build_filename("/proc/self/task", name, "schedstat", NULL);
        const watched_thread added = {.descriptor = open(path, O_RDONLY | O_CLOEXEC)};
        if (added.descriptor >= 0) g_array_append_val(made.threads, added);
    }
    return made;
}

void wait_meter_close(wait_meter *meter) {
    for (guint i = 0; i < meter->threads->len; i++)
        close(g_array_index(meter->threads, watched_thread, i).descriptor);
    g_clear_pointer(&meter->threads, g_array_unref);
}

core_waits wait_meter_read(const wait_meter *meter) {
    core_waits all = {0};
    for (guint i = 0; i < meter->threads->len; i++) {
        watched_thread *each = &g_array_index(meter->threads, watched_thread, i);
        char text[80] = {0}, *next = text;
        if (pread(each->descriptor, text, sizeof text - 1, 0) <= 0) continue; /* it has ended */
        int64_t added[FIELDS];
        for (int field = 0; field < FIELDS; field++) {
            added[field] = g_ascii_strtoll(next, &next, 10) - each->counts[field];
            each->counts[field] += added[field];
        }
        all.seconds += 1e-9 * (double)added[WAITED_NANOSECONDS];
        all.turns += added[TURNS];
        all.threads += added[RAN_NANOSECONDS] > 0 || added[TURNS] > 0;
    }
    return all;
}
