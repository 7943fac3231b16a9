/* A file gives rules that can be applied, or an error that names a line. */
#include "conformance/expectations.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) rules = expectations_parse(text, &error);
    if (rules == NULL) {
        g_assert(g_str_has_prefix(error->message, "line "));
        return 0;
    }
    test_case test;
    g_assert(case_parse("scan_by_key/i32+f32/3x129/axis=1/keys=split,at=7", &test, NULL));
    g_autofree evidence *seen = g_new0(evidence, rules->len);
    const subject about = {.test = &test, .impl = "mine", .variant = "threads=3,isa=avx2"};
    g_assert(expectations_note(rules, seen, about, STATUS_PASS) == NULL);
    const rule *found = expectations_note(rules, seen, about, STATUS_CRASH);
    g_assert(found == NULL || (!found->requires_support && *found->terms->pdata));
    return 0;
}
