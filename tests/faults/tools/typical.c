/* The test that most kernels get, as a yardstick: random data, a few round sizes, allclose.
 *
 *   typical PLUGIN OP FAULT TILE
 *
 * It compares the plug-in with the fault against the plug-in without, over five types, every
 * `combine` and both axes of a matrix. Tensors are dense, in fresh zeroed memory, and conventions
 * are the defaults. It exits 0 if all is close, 1 if not, and 2 if it could not run.
 */
#include "typical.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum { LONGEST_FOR_ALL = 10000 }; /* longer vectors are only summed */

typedef struct operation {
    const char *name;
    bool (*lay_out)(test *t, const trial *c);
} operation;

static const operation operations[] = {
#define SEAM_OP(name) {#name, lay_out_##name},
#include "../model/operations.def"
#undef SEAM_OP
};

/* NumPy's allclose, with PyTorch's customary wider tolerance for halves. */
static bool all_close(line got, line wanted) {
    const double rtol = got.type == SEAM_F16 ? 1e-3 : 1e-5, atol = 1e-8;
    for (int64_t i = 0; i < got.length; i++) {
        const number a = get(got, i), b = get(wanted, i);
        if (a.u == b.u) continue;
        if (seam_is_integer(got.type) || !(fabs(a.f - b.f) <= atol + rtol * fabs(b.f)))
            return false;
    }
    return true;
}

static bool outputs_agree(const operation *op, const test *got, const test *wanted) {
    if (op->lay_out ==
        lay_out_hash) { /* no test knows a hash's value, only whether two are alike */
        const uint64_t *a = got->outputs[0].data, *b = wanted->outputs[0].data;
        return (a[0] == a[1]) == (b[0] == b[1]);
    }
    for (int k = 0; k < got->call.output_count; k++) {
        if (!all_close(elements(&got->outputs[k]), elements(&wanted->outputs[k]))) return false;
    }
    return true;
}

static bool run(const seam_plugin *plugin, void *state, test *t) {
    const size_t bytes = plugin->scratch_size(state, &t->call);
    t->call.scratch.data = calloc(bytes + SLACK_BYTES, 1);
    const bool done = plugin->run(state, &t->call) == SEAM_OK;
    free(t->call.scratch.data);
    return done;
}

static bool passes(const seam_plugin *plugin, void *states[2], const operation *op, trial c) {
    static const char *const combines[] = {"sum", "product", "min", "max", "count", "all", "any"};
    const double limit = seam_is_integer(c.type) ? INTEGER_RANGE : 1;
    const seam_param params[] = {{"combine", combines[c.combine], 0, 0},
                                 {"axis", "", c.axis, 0},
                                 {"bins", "", BINS, 0},
                                 {"min", "", 0, -limit},
                                 {"max", "", 0, limit},
                                 {"stable", "", 1, 0},
                                 {"nan", op->lay_out == lay_out_sort ? "greatest" : "", 0, 0}};
    static uint64_t seed;
    test tests[2] = {0};
    bool applies = true, ran = true;
    seed++;
    for (test *t = tests; t < tests + 2; t++) {
        t->call = (seam_call){op->name, t->inputs, t->outputs, t->params, .seed = seed};
        srand48((long)seed);
        applies = op->lay_out(t, &c);
        memcpy(t->params + t->call.param_count, params, sizeof params);
        t->call.param_count += COUNT(params);
        if (applies) ran &= run(plugin, states[t - tests], t);
    }
    const bool passed = !applies || (ran && outputs_agree(op, &tests[0], &tests[1]));
    for (int k = 0; k < 2 * MOST_TENSORS; k++) {
        free(tests[k % 2].inputs[k / 2].data);
        free(tests[k % 2].outputs[k / 2].data);
    }
    return passed;
}

static bool passes_all(const seam_plugin *plugin, void *states[2], const operation *op) {
    static const int64_t shapes[][2] = {{10},     {100},    {1024},     {10000},
                                        {100000}, {10, 10}, {100, 100}, {32, 64}};
    static const seam_type types[] = {SEAM_U8, SEAM_I32, SEAM_F16, SEAM_F32, SEAM_F64};
    for (int s = 0; s < COUNT(shapes); s++) {
        for (int type = 0; type < COUNT(types); type++) {
            trial c = {types[type], .shape = {shapes[s][0], shapes[s][1]}};
            for (c.axis = 0; c.axis <= (c.shape[1] > 0); c.axis++) {
                for (c.combine = SEAM_SUM; c.combine <= SEAM_ANY; c.combine++) {
                    if (c.shape[0] > LONGEST_FOR_ALL && c.combine != SEAM_SUM) continue;
                    if (!passes(plugin, states, op, c)) return false;
                }
            }
        }
    }
    return true;
}

static int give_up(const char *why) {
    fprintf(stderr, "typical: %s\n", why);
    return 2;
}

int main(int argc, char **argv) {
    if (argc != 5) return give_up("usage: typical PLUGIN OP FAULT TILE");
    void *library = dlopen(argv[1], RTLD_NOW);
    const seam_plugin *(*entry)(void) = library ? dlsym(library, "seam_plugin_entry") : NULL;
    if (entry == NULL) return give_up(dlerror());
    const seam_plugin *plugin = entry();

    const seam_option options[] = {{"tile", argv[4]}, {"fault", argv[3]}};
    void *states[2];
    for (int k = 0; k < 2; k++) {
        if (plugin->open(options, 2 - k, &states[k]) != SEAM_OK) {
            return give_up(plugin->message(states[k]));
        }
    }
    for (const operation *op = operations; op < operations + COUNT(operations); op++) {
        if (strcmp(op->name, argv[2]) != 0) continue;
        const bool passed = passes_all(plugin, states, op);
        for (int k = 0; k < 2; k++) plugin->close(states[k]);
        return passed ? 0 : 1;
    }
    return give_up("there is no such operation");
}
