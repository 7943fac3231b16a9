#include "harness/core/results.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

const char *const status_names[] = {"pass",        "fail",    "crash", "timeout",
                                    "unsupported", "skipped", NULL};

enum { LINE_LIMIT = 1 << 20 };

/* Parses the next line that is not blank. A last line that was cut short counts as the end. */
static bool read_object(results_reader *reader, GError **error) {
    g_clear_pointer(&reader->record, json_decref);
    while (fgets(reader->line, (int)reader->capacity, reader->file)) {
        const size_t length = strlen(reader->line);
        const bool is_last = feof(reader->file);
        const bool has_mark =
            reader->line_number++ == 0 && g_str_has_prefix(reader->line, "\xEF\xBB\xBF");
        const char *text = reader->line + (has_mark ? 3 : 0);
        reader->offset += (int64_t)length;
        if (length > 0 && text[strspn(text, " \t\r\n")] == '\0') continue;
        if (reader->skims && !strstr(text, "\"record\"")) return true;
        reader->record = json_loadb(text, length - (size_t)(text - reader->line), 0, NULL);
        if (json_is_object(reader->record)) return true;
        if (is_last && reader->header) return false;
        return set_error(error, "%s, line %" PRId64 ": not a record of a results file",
                         reader->path, reader->line_number);
    }
    if (ferror(reader->file)) set_error(error, "cannot read %s: %s", reader->path, strerror(errno));
    return false;
}

bool results_open(results_reader *reader, const char *path, GError **error) {
    *reader = (results_reader){.path = path, .file = fopen(path, "re")};
    if (reader->file == NULL) return set_error(error, "cannot read %s: %s", path, strerror(errno));
    reader->capacity = LINE_LIMIT;
    reader->line = g_malloc(reader->capacity);
    if (!read_object(reader, NULL) ||
        strcmp(json_member_text(reader->record, "format"), RESULTS_FORMAT) != 0) {
        return set_error(error, "%s is not a results file of seam check", path);
    }
    reader->header = g_steal_pointer(&reader->record);
    const json_int_t version = json_integer_value(json_object_get(reader->header, "version"));
    if (version < 1) return set_error(error, "%s does not give its format version", path);
    return version <= RESULTS_VERSION ||
           set_error(error, "%s has results format %lld, newer than this seam's %d: upgrade seam",
                     path, version, RESULTS_VERSION);
}

static bool accept_case(results_reader *reader, GError **error) {
    reader->kind = RECORD_CASE;
    if (reader->skims) return true;
    const int status = word_find(status_names, json_member_text(reader->record, "status"));
    if (status < 0 || !*json_member_text(reader->record, "impl") ||
        !*json_member_text(reader->record, "op") || !*json_member_text(reader->record, "case")) {
        return set_error(error, "%s, line %" PRId64 ": a case needs impl, op, case and a status",
                         reader->path, reader->line_number);
    }
    reader->status = status;
    return true;
}

bool results_next(results_reader *reader, GError **error) {
    while (read_object(reader, error)) {
        const char *kind = json_member_text(reader->record, "record");
        if (*kind == '\0') return accept_case(reader, error);
        if (strcmp(kind, "header") == 0) {
            return set_error(error,
                             "%s, line %" PRId64 ": a second header; give each run as a file",
                             reader->path, reader->line_number);
        }
        const int known = word_find(WORDS("build", "cause", "end"), kind);
        if (known >= 0) {
            reader->kind = RECORD_BUILD + known;
            return true;
        }
    }
    return false;
}

void results_reader_clear(results_reader *reader) {
    g_clear_pointer(&reader->file, fclose);
    g_clear_pointer(&reader->line, g_free);
    g_clear_pointer(&reader->header, json_decref);
    g_clear_pointer(&reader->record, json_decref);
}
