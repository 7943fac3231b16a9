/* Exports the runtime's functions under CUDA's own names. Those that are not emulated are there
 * too, so that a program which only might call one still links. */
#include "emulator/ptx/cuda/runtime.h"

#include <seam_runtime_names.h>

static cudaError_t refuse(const char *name) {
    LOCKED;
    const host_site site = host_site_here();
    g_autofree char *text = g_strdup_printf("%s is not emulated", name);
    g_autoptr(GString) report = g_string_new(NULL);
    session_report_text(ERROR_UNSUPPORTED,
                        append_host_site(report, &site, text) ? report->str : text);
    return finish(cudaErrorNotSupported);
}

#define NOT_EMULATED(name)                                                                         \
    EXPORTED cudaError_t name(void);                                                               \
    cudaError_t name(void) { return refuse(#name); }
#include <seam_runtime_absent.h>
