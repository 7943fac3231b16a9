/* Each line of inputs.txt pins what one id generates: its bytes, its staging and the call before
 * it. Given ids as arguments, this program prints such lines. */
#include "harness/cases/experiment.h"
#include "harness/core/random.h"
#include "tests/unit.h"

#include <inttypes.h>

static uint64_t digest_input(uint64_t digest, const experiment *made, int input) {
    static const seam_plugin host = {0};
    const device on = {.plugin = &host};
    const tensor *elements = &made->inputs[input];
    const placement *place = &made->staging.inputs[input];
    size_t origin = 0;
    const size_t span = placement_span(&elements->desc, place, &origin);
    const size_t offset = (size_t)place->offset * seam_type_size(elements->desc.type);
    buffer image = {.offsets =
                        buffer_offsets_plan(&on, span, offset, guard_fence(made->staging.guard))};
    g_autofree char *bytes = image.sent = g_malloc(image.offsets.size);
    guard_embed(&image, elements, place, made->staging.guard, made->staging.seed);
    for (size_t i = 0; i < image.offsets.size; i++)
        digest = random_at(digest, (unsigned char)bytes[i]);
    for (int axis = 0; axis < elements->desc.rank; axis++) {
        digest = random_at(random_at(digest, elements->desc.shape[axis]), place->strides[axis]);
    }
    return digest;
}

static char *pin(const char *id) {
    test_case test;
    g_auto(experiment) made = {0};
    if (!case_parse(id, &test, NULL) || !experiment_generate(&test, &made))
        return g_strdup("refused");
    g_autofree char *first = made.has_first ? case_id(&made.first) : g_strdup("");
    uint64_t digest =
        text_digest(random_at(made.staging.launch, made.staging.out_offsets[0]), first);
    digest = random_at(digest, made.staging.out_offsets[1]);
    for (int i = 0; i < test.request.input_count; i++) digest = digest_input(digest, &made, i);
    g_autofree char *spelt = case_id(&test);
    return g_strdup_printf("%016" PRIx64 " %s", digest, spelt);
}

TEST(released_ids_generate_what_they_did) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(PINS, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    assert_true(g_strv_length(lines) > 300);
    for (char **each = lines; *each; each++) {
        g_autofree char *now = pin(strchr(*each, ' '));
        assert_string_equal(now, *each);
    }
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        g_autofree char *pinned = pin(argv[i]);
        puts(pinned);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(released_ids_generate_what_they_did)};
    return argc > 1 ? 0 : cmocka_run_group_tests(tests, NULL, NULL);
}
