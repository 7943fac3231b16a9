#include "emulator/ptx/machine/forecast.h"

#include <dlfcn.h>
#include <glib.h>

/* By its soname, since a worker in Python keeps the library's symbols to itself. */
static void tell_worker(int64_t end) {
    void *worker = dlopen("libseam-worker.so", RTLD_NOW | RTLD_NOLOAD);
    if (worker == NULL) return;
    void (*expect_end)(int64_t);
    *(void **)&expect_end = dlsym(worker, "seam_worker_expect_end");
    if (expect_end != NULL) expect_end(end);
    dlclose(worker);
}

forecast forecast_begin(uint64_t blocks) {
    const int64_t now = g_get_monotonic_time();
    return (forecast){now, now, blocks, 0};
}

void forecast_count_block(forecast *running) {
    const int64_t now = g_get_monotonic_time();
    running->finished++;
    if (now - running->told < G_USEC_PER_SEC) return;
    running->told = now;
    const double whole =
        (double)(now - running->began) * (double)running->blocks / (double)running->finished;
    tell_worker(running->began + (int64_t)MIN(whole, 0x1p60));
}

void forecast_end(const forecast *running) {
    if (running->told != running->began) tell_worker(0);
}
