#include "emulator/ptx/api/session.h"

#include "emulator/ptx/api/log.h"
#include "emulator/ptx/machine/settings.h"

#include <seam/ptx.h>

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

GRecMutex session_mutex;
static bool keeps_reports, defers_work;
static char *kept_report;

/* One write, so that the entries of several processes do not mix. */
static bool append_to_log(char letter, const char *text) {
    const char *path = g_getenv(LOG_VARIABLE);
    const int log = path != NULL ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    if (log < 0) return false;
    g_autofree char *entry = g_strdup_printf("%c%s", letter, text);
    const bool is_written = write(log, entry, strlen(entry) + 1) > 0;
    close(log);
    return is_written;
}

error_code session_report_text(error_code code, const char *text) {
    if (keeps_reports) {
        if (kept_report == NULL) kept_report = g_strdup(text);
        return code;
    }
    fflush(stdout);
    if (!append_to_log(code == ERROR_FINDING ? LOG_FINDING : LOG_UNSUPPORTED, text)) {
        fprintf(stderr, "seam's PTX emulator %s:\n%s\n",
                code == ERROR_FINDING ? "reports" : "cannot run this", text);
    }
    _exit(code);
}

error_code session_report(GError *error) {
    const error_code code = session_report_text(error->code, error->message);
    g_error_free(error);
    return code;
}

static _Thread_local bool has_unheeded_refusal;

void session_refuse_launch(void) {
    if (!has_unheeded_refusal) append_to_log(LOG_REFUSED, "");
    has_unheeded_refusal = true;
}

void session_heed_errors(void) {
    if (has_unheeded_refusal) append_to_log(LOG_HEEDED, "");
    has_unheeded_refusal = false;
}

void session_note(const char *text) { append_to_log(LOG_NOTE, text); }
bool session_has_report(void) { return kept_report != NULL; }
bool session_defers_work(void) { return defers_work && !keeps_reports; }

void seam_ptx_keep_reports(void) {
    keeps_reports = true;
    settings.names_host_lines = false;
}

const char *seam_ptx_take_report(void) {
    LOCKED;
    static char *given;
    g_free(given);
    return given = g_steal_pointer(&kept_report);
}

static const char *take_option(const char *name, const char *value) {
    if (strcmp(name, "schedule") != 0) return settings_set(name, value);
    guint64 number;
    if (!g_ascii_string_to_unsigned(value, 10, 0, UINT32_MAX, &number, NULL))
        return "schedule is not a number";
    settings_use_schedule(number, number);
    defers_work = schedule_defers_work(number);
    return NULL;
}

__attribute__((constructor)) static void start_session(void) {
    append_to_log(LOG_STARTED, "");
    const char *options = g_getenv(OPTIONS_VARIABLE);
    g_auto(GStrv) pairs = g_strsplit(options != NULL ? options : "", ",", -1);
    for (char **pair = pairs; *pair != NULL; pair++) {
        char *equals = strchr(*pair, '=');
        if (equals != NULL) *equals = '\0';
        const char *problem = take_option(*pair, equals != NULL ? equals + 1 : "");
        if (problem == NULL) continue;
        g_autofree char *text = g_strdup_printf("%s: %s", OPTIONS_VARIABLE, problem);
        session_report_text(ERROR_UNSUPPORTED, text);
    }
}
