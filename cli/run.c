/* seam run: one operation on .npy files. */
#include "cli/command.h"
#include "cli/first_use.h"
#include "conformance/serve.h"
#include "harness/core/file.h"
#include "harness/core/npy.h"
#include "harness/supervisor/worker.h"

#include <errno.h>
#include <unistd.h>

enum { KEY_IMPL = FIRST_OPTION_KEY, KEY_OUT_TYPE, KEY_OUT };

static const struct argp_option option_table[] = {
    {"impl", KEY_IMPL, "IMPL", 0, "The implementation (reference)", 0},
    {"out-type", KEY_OUT_TYPE, "TYPE", 0, "The accumulator of a sum or product", 0},
    {"out", KEY_OUT, "DIR", 0, "Where to write out0.npy and so on", 0},
    {0},
};

typedef struct options {
    request request;
    char *paths[MAX_INPUTS];
    int path_count;
    seam_type out_type;
    const char *spec, *folder;
} options;

static bool take_argument(options *given, const char *text, GError **error) {
    if (given->request.op == NULL) {
        const operation *op = NULL;
        if (!operation_parse(text, &op, error)) return false;
        given->request = request_of(op);
        return true;
    }
    const char *equals = strchr(text, '=');
    if (equals && !g_file_test(text, G_FILE_TEST_EXISTS) && !g_str_has_suffix(text, ".npy")) {
        g_autofree char *name = g_strndup(text, (size_t)(equals - text));
        return request_parse_param(&given->request, name, equals + 1, error);
    }
    if (given->path_count == given->request.op->signature.input_count) {
        return set_error(error, "%s is one input too many for %s", text, given->request.op->name);
    }
    given->paths[given->path_count++] = (char *)text;
    return true;
}

static bool take_option(void *context, int key, const char *text, GError **error) {
    options *given = context;
    if (key == KEY_IMPL && given->spec) return set_error(error, "run takes one --impl");
    if (key == KEY_IMPL) given->spec = text;
    if (key == KEY_OUT) given->folder = text;
    if (key == KEY_OUT_TYPE) return type_parse(text, &given->out_type, error);
    return key != ARGP_KEY_ARG || take_argument(given, text, error);
}

static bool prepare(options *given, GError **error) {
    if (given->request.op == NULL)
        return set_error(error, "name an operation: see seam run --help");
    if (given->folder == NULL || *given->folder == '\0' || strcmp(given->folder, "-") == 0)
        return set_error(error, "give --out DIR for the outputs");
    tensor described[MAX_INPUTS] = {0};
    for (int i = 0; i < given->path_count; i++) {
        g_auto(tensor) input = {0};
        if (!npy_read(given->paths[i], &input, error)) return false;
        if (!g_file_test(given->paths[i], G_FILE_TEST_IS_REGULAR)) { /* the worker reads it again */
            return set_error(error, "%s is a pipe or a device: save it as a file", given->paths[i]);
        }
        described[i].desc = input.desc;
    }
    given->request.out_type = given->out_type;
    if (!request_complete_for(&given->request, described, given->path_count, error)) return false;
    output_spec outputs[MAX_OUTPUTS];
    for (int output = request_outputs(&given->request, outputs) - 1; output >= 0; output--) {
        g_autofree char *path = g_strdup_printf("%s/out%d.npy", given->folder, output);
        for (int i = 0; i < given->request.input_count; i++) {
            if (!file_is_same(path, given->paths[i])) continue;
            return set_error(error, "%s is an input, and would be destroyed: choose another --out",
                             path);
        }
    }
    return true;
}

/* An earlier call with more outputs would seem to have made them now. */
static bool remove_stale_outputs(const options *given, int first, GError **error) {
    for (int output = first; output < MAX_OUTPUTS; output++) {
        g_autofree char *path = g_strdup_printf("%s/out%d.npy", given->folder, output);
        bool is_input = false;
        for (int i = 0; i < given->request.input_count; i++)
            is_input |= file_is_same(path, given->paths[i]);
        if (!is_input && unlink(path) != 0 && errno != ENOENT) {
            return set_error(error, "cannot remove %s, of an earlier call: %s", path,
                             strerror(errno));
        }
    }
    return true;
}

static int run_on(impl *chosen, const options *given) {
    const worker_setup setup = {.named_ops = UINT64_C(1) << operation_index(given->request.op)};
    g_autoptr(worker) runner = worker_new(chosen, &setup);
    g_autoptr(GError) error = NULL;
    if (!worker_open(runner, &error)) return complain(error);
    const test_case sized = {.request = given->request};
    worker_call(runner, ask_run(&given->request, given->paths, given->folder), case_load(&sized));
    const char *refusal = json_member_text(runner->reply, "error");
    if (*refusal) return complain_that("%s", refusal);
    g_auto(verdict) outcome = {0};
    worker_take_verdict(runner, &outcome);
    if (outcome.status != STATUS_PASS) {
        const bool is_declined = outcome.status == STATUS_UNSUPPORTED;
        complain_that("%s%s: %s", chosen->source, is_declined ? " does not support this call" : "",
                      outcome.message);
        return status_is_failure(outcome.status) && !outcome.blames_reference ? EXIT_FAILED
                                                                              : EXIT_COULD_NOT;
    }
    output_spec outputs[MAX_OUTPUTS];
    const int output_count = request_outputs(&given->request, outputs);
    if (!remove_stale_outputs(given, output_count, &error)) return complain(error);
    for (int i = 0; i < output_count; i++) {
        printf("%s/out%d.npy: %s (%s)\n", given->folder, i, outputs[i].name,
               seam_type_name(outputs[i].desc.type));
    }
    if (worker_close(runner, &error)) return EXIT_ALL_WELL;
    complain(error);
    return EXIT_FAILED;
}

int command_run(int argc, char **argv) {
    static const usage about = {
        .options = option_table,
        .arguments = "OP [NAME=VALUE]... IN.npy...",
        .doc = "Runs one operation on .npy files. Outputs that have a count are cut to it. "
               "`seam list ops` shows the parameters.\v"
               "Example:\n  seam run reduce_by_key combine=count keys.npy values.npy --out counts",
        .handle = take_option,
    };
    options given = {.out_type = DEFAULT_TYPE};
    parse_arguments(&about, argc, argv, &given);
    g_autoptr(GError) error = NULL;
    if (!prepare(&given, &error)) return complain(error);
    g_autoptr(impl) chosen = impl_parse(given.spec ? given.spec : "reference", &error);
    return chosen && build_at_first_use(chosen, &error) ? run_on(chosen, &given) : complain(error);
}
