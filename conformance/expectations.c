#include "conformance/expectations.h"

#include "harness/cases/dimension.h"

static void rule_free(rule *expectation) {
    g_ptr_array_unref(expectation->terms);
    g_free(expectation->text);
    g_free(expectation->reason);
    g_free(expectation);
}

static bool check_version(const char *text, GError **error) {
    int64_t version = 0;
    return integer_parse("the version", text, 1, INT32_MAX, &version, error) &&
           (version <= EXPECTATIONS_VERSION ||
            set_error(error, "expectations format %d is newer than this seam's %d: upgrade seam",
                      (int)version, EXPECTATIONS_VERSION));
}

static bool parse_line(char *text, int line_number, GPtrArray *rules, GError **error) {
    enum { FAIL, REQUIRE, VERSION };
    g_auto(GStrv) halves = g_strsplit(g_strdelimit(text, "\t\r", ' '), "#", 2);
    if (halves[0] == NULL || *g_strstrip(halves[0]) == '\0') return true;
    g_auto(GStrv) words = g_strsplit(halves[0], " ", 2);
    const char *rest = words[1] ? g_strstrip(words[1]) : "";
    const char *reason = halves[1] ? g_strstrip(halves[1]) : "";
    int kind = 0;
    if (!word_parse("rule", WORDS("fail", "require", "version"), words[0], &kind, error))
        return false;
    if (kind == VERSION) return check_version(rest, error);
    if (*rest == '\0') return set_error(error, "say which cases, such as `%s scan f32`", words[0]);
    if (kind == FAIL && *reason == '\0') return set_error(error, "give the reason, after a #");
    rule *added = g_new(rule, 1);
    *added = (rule){kind == REQUIRE, terms_new(), text_one_line(rest), text_one_line(reason),
                    line_number};
    g_ptr_array_add(rules, added);
    return terms_add(added->terms, rest, kind == REQUIRE, error) &&
           (added->terms->len > 0 || set_error(error, "say which cases"));
}

GPtrArray *expectations_parse(const char *text, GError **error) {
    g_autoptr(GPtrArray) rules = g_ptr_array_new_with_free_func((GDestroyNotify)rule_free);
    g_auto(GStrv) lines = g_strsplit(text, strchr(text, '\n') ? "\n" : "\r", -1);
    for (int i = 0; lines[i]; i++) {
        if (parse_line(lines[i], i + 1, rules, error)) continue;
        prefix_error(error, "line %d: ", i + 1);
        return NULL;
    }
    return g_steal_pointer(&rules);
}

bool has_empty_dimension(const test_case *test) {
    for (int dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        if (dimension_get(test, dimension) == 0) return true;
    }
    return false;
}

bool evidence_lacks_support(const evidence *seen) {
    return seen->ran ? seen->missed_nonempty && !seen->ran_nonempty
                     : seen->was_declined || seen->was_skipped;
}

static evidence evidence_with(evidence seen, case_status status, bool is_empty) {
    const bool ran = status == STATUS_PASS || status_is_failure(status);
    seen.ran |= ran;
    seen.ran_nonempty |= ran && !is_empty;
    seen.failed |= status_is_failure(status);
    seen.was_declined |= status == STATUS_UNSUPPORTED;
    seen.was_skipped |= status == STATUS_SKIPPED;
    seen.missed_nonempty |= !ran && !is_empty;
    return seen;
}

const rule *expectations_note(const GPtrArray *rules, evidence *seen, subject finished,
                              case_status status) {
    const bool failed = status_is_failure(status), is_empty = has_empty_dimension(finished.test);
    const rule *expecting = NULL;
    finished.status = failed ? status_names[status] : NULL;
    for (guint i = 0; rules && i < rules->len; i++) {
        const rule *each = rules->pdata[i];
        const evidence more = evidence_with(seen[i], status, is_empty);
        const bool is_news = failed || memcmp(&more, &seen[i], sizeof more) != 0;
        if (!is_news || !terms_hold(each->terms, &finished)) continue;
        seen[i] = more;
        if (failed && !each->requires_support && expecting == NULL) expecting = each;
    }
    return expecting;
}
