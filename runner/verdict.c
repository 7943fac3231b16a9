#include "runner/verdict.h"

#include <string.h>

enum { MESSAGE_LIMIT = 4000 };

bool verdict_set(verdict *of, case_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (strlen(message) > MESSAGE_LIMIT) { /* both ends matter: a traceback's cause comes last */
        const char *tail = message + strlen(message) - MESSAGE_LIMIT / 2 + 8;
        g_strlcpy(message + MESSAGE_LIMIT / 2, " ... ", 6);
        memmove(strchr(message, '\0'), tail, strlen(tail) + 1);
    }
    g_free(of->message);
    of->message = text_printable(message);
    of->status = status;
    return false;
}

bool verdict_prefix(verdict *of, const char *text) {
    return verdict_set(of, of->status, "%s%s", text, of->message ? of->message : "");
}

void verdict_clear(verdict *of) {
    g_free(of->message);
    *of = (verdict){0};
}

json_t *verdict_to_json(const verdict *of) {
    json_t *reply = json_pack("{si}", "status", of->status);
    if (of->message) json_object_set_new(reply, "message", json_text(of->message));
    if (of->is_flaky) json_object_set_new(reply, "flaky", json_true());
    if (of->spoils_worker) json_object_set_new(reply, "spoils", json_true());
    return reply;
}

void verdict_from_json(verdict *of, const json_t *reply) {
    verdict_clear(of);
    const json_t *status = json_object_get(reply, "status");
    if (!json_is_integer(status) || (uint64_t)json_integer_value(status) >= STATUS_COUNT) {
        verdict_set(of, STATUS_CRASH, "the worker gave no verdict: %s",
                    json_member_text(reply, "error"));
        return;
    }
    of->status = (case_status)json_integer_value(status);
    of->message = g_strdup(json_string_value(json_object_get(reply, "message")));
    of->is_flaky = json_is_true(json_object_get(reply, "flaky"));
    of->spoils_worker = json_is_true(json_object_get(reply, "spoils"));
}
