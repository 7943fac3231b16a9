/* The fast parser of results lines must agree with Jansson on any text. */
#include "harness/core/results_parse.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

static const char *const lines[] = {
    "{\"op\":\"scan\",\"case\":\"scan/i32/3x129\",\"shape\":[3,129],\"params\":{\"axis\":1}}\n",
    "{\"case\": \"a\", \"shape\": [0, 10], \"message\": \"caf\xC3\xA9\"}\r\n",
    "{\"message\":\"\\\"case\\\":\\\"x\\\"\",\"shape\":[],\"case\":\"a\\u0041\"}",
    "{\"inner\":{\"case\":\"b\",\"shape\":[1]},\"case\":\"a\",\"shape\":[2]}",
    "{\"inner\":{\"case\":\"b\"},\"case\":null}",
    "{\"x\\\"case\":\"b\",\"case\":\"a\",\"case\":\"c\",\"shape\":[9223372036854775808]}",
    "{\"types\":[\"i32\",\"]\"],\"params\":{\"a\":\"}\",\"b\":{\"c\":1}},\"message\":\"m\"}",
    "{\"types\": [\"i32\", \"f32\"], \"params\": {\"case\": \"a\"}, \"message\": \"m\"}",
    "[{\"case\":\"a\",\"shape\":[01]}]",
};

static void assert_agrees(line_parser *parser, const char *line) {
    g_autoptr(json_t) expected = json_loads(line, 0, NULL);
    g_autoptr(json_t) actual = line_parser_parse(parser, line);
    if (expected != actual && !json_equal(expected, actual)) fail_msg("differs on %s", line);
}

/* Each line cut short at each byte, with that byte dropped, and with others in its place. */
static void agrees_on_every_small_change(G_GNUC_UNUSED void **state) {
    line_parser *parser = line_parser_new();
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        for (size_t at = 0; at < strlen(lines[i]); at++) {
            g_autofree char *start = g_strndup(lines[i], at);
            assert_agrees(parser, start);
            assert_agrees(parser, lines[i]);
            for (const char *const *other = WORDS("", "\"", "\\", ",", "]", "[", "}", ":", " ", "0",
                                                  "7", "-", ".", "\t", "\xFF");
                 *other; other++) {
                g_autofree char *changed = g_strconcat(start, *other, lines[i] + at + 1, NULL);
                assert_agrees(parser, changed);
            }
        }
    }
    line_parser_free(parser);
}

static void records_outlive_later_lines(G_GNUC_UNUSED void **state) {
    line_parser *parser = line_parser_new();
    g_autoptr(json_t) first = line_parser_parse(parser, "{\"case\":\"a\",\"n\":1}");
    g_autoptr(json_t) second = line_parser_parse(parser, "{\"case\":\"b\",\"n\":1}");
    line_parser_free(parser);
    assert_string_equal(json_member_text(first, "case"), "a");
    assert_string_equal(json_member_text(second, "case"), "b");
    assert_ptr_equal(json_object_get(first, "n"), json_object_get(second, "n"));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_on_every_small_change),
                                       cmocka_unit_test(records_outlive_later_lines)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
