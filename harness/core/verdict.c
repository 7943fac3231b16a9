#include "harness/core/verdict.h"

#include <string.h>

enum { MESSAGE_LIMIT = 4000 };

bool verdict_set(verdict *outcome, case_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (strlen(message) > MESSAGE_LIMIT) { /* both ends matter: a traceback's cause comes last */
        const char *tail = message + strlen(message) - MESSAGE_LIMIT / 2 + 8;
        g_strlcpy(message + MESSAGE_LIMIT / 2, " ... ", 6);
        memmove(strchr(message, '\0'), tail, strlen(tail) + 1);
    }
    g_free(outcome->message);
    outcome->message = text_printable(message);
    outcome->status = status;
    return false;
}

bool verdict_prefix(verdict *outcome, const char *text) {
    return verdict_set(outcome, outcome->status, "%s%s", text,
                       outcome->message ? outcome->message : "");
}

void verdict_clear(verdict *outcome) {
    g_free(outcome->message);
    *outcome = (verdict){0};
}

json_t *verdict_to_json(const verdict *outcome) {
    json_t *reply = json_pack("{si}", "status", outcome->status);
    if (outcome->message) json_object_set_new(reply, "message", json_text(outcome->message));
    if (outcome->is_flaky) json_object_set_new(reply, "flaky", json_true());
    if (outcome->is_weak) json_object_set_new(reply, "weak", json_true());
    if (outcome->spoils_worker) json_object_set_new(reply, "spoils", json_true());
    if (outcome->blames_reference) json_object_set_new(reply, "blames_reference", json_true());
    if (outcome->blames_machine) json_object_set_new(reply, "blames_machine", json_true());
    return reply;
}

void verdict_from_json(verdict *outcome, const json_t *reply) {
    verdict_clear(outcome);
    const json_t *status = json_object_get(reply, "status");
    if (!json_is_integer(status) || (uint64_t)json_integer_value(status) >= STATUS_COUNT) {
        verdict_set(outcome, STATUS_CRASH, "the worker gave no verdict: %s",
                    json_member_text(reply, "error"));
        return;
    }
    outcome->status = (case_status)json_integer_value(status);
    outcome->message = g_strdup(json_string_value(json_object_get(reply, "message")));
    outcome->is_flaky = json_is_true(json_object_get(reply, "flaky"));
    outcome->is_weak = json_is_true(json_object_get(reply, "weak"));
    outcome->spoils_worker = json_is_true(json_object_get(reply, "spoils"));
    outcome->blames_reference = json_is_true(json_object_get(reply, "blames_reference"));
    outcome->blames_machine = json_is_true(json_object_get(reply, "blames_machine"));
}
