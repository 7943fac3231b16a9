/* A cause's own record: its message, its replay line and its saved vector. */
#include "conformance/diagnose/cause.h"

#include "conformance/serve.h"
#include "harness/supervisor/definition_files.h"

#include <seam/reference.h>

/* The supervisor makes the inputs of these cases itself, and must stay small. */
enum { MOST_SAVED_ELEMENTS = 1 << 20, MOST_SHOWN_ELEMENTS = 8 };

cause *cause_new(const test_case *test, const failure *like) {
    cause *made = g_new(cause, 1);
    *made = (cause){
        .test = *test,
        .id = like->listed ? g_strdup(like->id) : case_id(test),
        .folder = like->listed ? like->listed->folder : NULL,
        .message = g_strdup(like->message ? like->message : "replay it to see how it fails"),
        .status = like->status,
        .is_flaky = like->is_flaky,
        .expected = like->expected,
        .statuses = 1u << like->status,
        .least_size = desc_count(request_main(&test->request)),
        .where = g_ptr_array_new_with_free_func(g_free),
        .pattern = g_string_new(NULL),
    };
    g_auto(GStrv) terms = g_strsplit(like->expected ? like->expected->text : "", " ", -1);
    for (char **term = terms; *term; term++) {
        if (**term && strcmp(*term, test->request.op->name) != 0)
            g_ptr_array_add(made->where, g_strdup(*term));
    }
    return made;
}

void cause_free(cause *blamed) {
    g_free(blamed->id);
    g_free(blamed->message);
    g_ptr_array_unref(blamed->where);
    g_string_free(blamed->pattern, true);
    g_free(blamed->replay);
    g_free(blamed->vector);
    g_free(blamed);
}

static bool is_small(const test_case *test) {
    return case_size(test) <= MOST_SAVED_ELEMENTS && !case_is_huge(test);
}

static bool make_small(const test_case *test, experiment *made, bound_call *bound) {
    if (!is_small(test) || !experiment_generate(test, made)) return false;
    request_bind_host(&made->request, made->inputs, made->expected, bound);
    return true;
}

bool cases_are_one_call(const test_case *a, const test_case *b) {
    g_auto(experiment) first = {0};
    g_auto(experiment) second = {0};
    bound_call first_call, second_call;
    return a->request.op->classic &&
           desc_is_same(request_main(&a->request), request_main(&b->request)) &&
           make_small(a, &first, &first_call) && make_small(b, &second, &second_call) &&
           memcmp(first.staging.inputs, second.staging.inputs, sizeof first.staging.inputs) == 0 &&
           seam_calls_equal(&first_call.call, &second_call.call);
}

static char *replay_line(const cause *blamed, const session *run, const impl *on,
                         const char *command) {
    g_autoptr(GString) text = g_string_new(NULL);
    shell_append(text, command);
    g_string_append(text, " check");
    definition_append_option(text, blamed->test.request.op);
    g_string_append(text, " --impl");
    shell_append(text, on->spec);
    if (run->setup.checker) g_string_append_printf(text, " --checker %s", run->setup.checker->name);
    if (run->setup.timeout > 0 && blamed->status == STATUS_TIMEOUT) {
        real_append(g_string_append(text, " --timeout "), run->setup.timeout);
    }
    if (slack_override() > 0) real_append(g_string_append(text, " --slack "), slack_override());
    if (run->setup.memory_limit)
        g_string_append_printf(text, " --memory-limit %d", (int)(run->setup.memory_limit >> 20));
    g_string_append(text, blamed->folder ? " --vectors" : " --case");
    shell_append(text, blamed->folder ? blamed->folder : blamed->id);
    return g_strdup(text->str + 1);
}

static void show_inputs(cause *blamed, const experiment *made) {
    GString *text = g_string_new(blamed->message);
    for (int input = 0; input < made->request.input_count; input++) {
        const line all = tensor_flat(&made->inputs[input]);
        g_string_append_printf(text, "%s %s [", input ? " and" : "; given",
                               operation_input(made->request.op, input)->name);
        for (int64_t i = 0; i < all.length; i++) {
            number_append(g_string_append(text, i ? ", " : ""), all.type, line_get(all, i));
        }
        g_string_append_c(text, ']');
    }
    g_free(blamed->message);
    blamed->message = g_string_free(text, false);
}

static void save(cause *blamed, worker *saver, const char *root, GPtrArray *notes) {
    const operation *op = blamed->test.request.op;
    g_autofree char *owner =
        g_strcanon(g_strdup(saver->impl->label), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-=", '_');
    const uint64_t digest =
        text_digest(text_digest(0, op->origin.sha1 ? op->origin.sha1 : ""), blamed->id);
    g_autofree char *folder =
        g_strdup_printf("%s/%s/%s-%08x", root, owner, op->name, (unsigned)digest);
    g_autoptr(GError) error = NULL;
    const char *why = !worker_open(saver, &error) ? error->message
                      : worker_call(saver, ask_save(blamed->id, folder), case_load(&blamed->test))
                          ? json_member_text(saver->reply, "error")
                          : saver->mishap.message;
    if (*why == '\0') {
        blamed->vector = g_steal_pointer(&folder);
    } else {
        g_ptr_array_add(notes, g_strconcat("a failure was not saved: ", why, NULL));
    }
}

static bool has_few_elements(const request *call) {
    for (int i = 0; i < call->input_count; i++) {
        if (desc_count(&call->inputs[i]) > MOST_SHOWN_ELEMENTS + (i != call->op->main_input))
            return false;
    }
    return true;
}

void cause_finish(cause *blamed, const session *run, worker *saver,
                  const diagnosis_options *options) {
    blamed->replay = replay_line(blamed, run, saver->impl, options->command);
    if (blamed->folder || blamed->expected || !options->shrinks || !is_small(&blamed->test)) return;
    g_auto(experiment) made = {0};
    if (has_few_elements(&blamed->test.request) && !strchr(blamed->message, '\n') &&
        experiment_generate(&blamed->test, &made)) {
        show_inputs(blamed, &made);
    }
    if (run->selection->listed->len == 0) save(blamed, saver, options->vector_folder, run->notes);
}
