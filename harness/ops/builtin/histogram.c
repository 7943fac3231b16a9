#include "harness/ops/builtin/histogram.h"
#include "harness/ops/builtin/fold_rules.h"

static const char *bins_rule(const request *call) {
    return request_number(call, "bins") >= 1 ? NULL : "bins must be at least 1";
}

static bool is_limit(const request *call, const char *name) {
    const double limit = request_number(call, name);
    const seam_type type = call->inputs[0].type;
    return isfinite(limit) && type_holds(SEAM_F32, limit) &&
           (seam_is_integer(type) || type_holds(type, limit));
}

static const char *max_rule(const request *call) {
    if (!is_limit(call, "min") || !is_limit(call, "max")) {
        return "min and max must be finite, and exact in f32 and in a floating input's type "
               "(0.125 is, 0.1 is not)";
    }
    return request_number(call, "min") < request_number(call, "max") ? NULL
                                                                     : "min must be less than max";
}

static const char *upper_rule(const request *call) {
    return request_is(call, "upper", "open") && request_is(call, "outside", "clamp")
               ? "upper=open needs outside=drop"
               : NULL;
}

static const char *nan_rule(const request *call) {
    return seam_is_integer(call->inputs[0].type) && !request_is(call, "nan", "none")
               ? "nan must be none for integers"
               : NULL;
}

static const char *precision_rule(const request *call) {
    return call->inputs[0].type == SEAM_F32 && !request_is(call, "precision", "f32")
               ? "precision must be f32 for f32 samples"
               : NULL;
}

/* The axes before the last two are batches. */
static int adjust_outputs(const request *call, output_spec *outputs, int count) {
    tensor_desc *counts = &outputs[0].desc;
    counts->rank = MAX(call->batch_rank - 1, 1);
    counts->shape[counts->rank - 1] = (int64_t)request_number(call, "bins");
    return count;
}

/* Bins of width 1 from 0, which is all that many kernels take. */
static void set_usual_params(request *call, int64_t size) {
    request_set(call, "bins", (double)size);
    request_set(call, "min", 0);
    request_set(call, "max", (double)size);
}

/* Choosing the limits and the bins. */

static const char *const sample_patterns[] = {"fill",   "centres", "uniform", "beyond",
                                              "skewed", "limits",  "edges",   NULL};

enum { MOST_BINS = 1 << 17, MOST_COUNTS = 1 << 19 };

binning request_binning(const request *call) {
    bound_call bound;
    request_bind(call, (DLDevice){kDLCPU, 0}, &bound);
    return binning_of(&bound.call);
}

seam_type histogram_precision(const request *call) {
    return request_is(call, "precision", "f32") ? SEAM_F32 : call->inputs[0].type;
}

double histogram_margin(const request *call) {
    const seam_type precision = histogram_precision(call);
    return seam_is_integer(precision) ? 0 : ldexp(32, -type_digits(precision));
}

/* As many as keep the margin under a quarter of a bin. */
static int64_t most_bins(const request *call) {
    const double min = request_number(call, "min"), max = request_number(call, "max");
    const double reach = MAX(fabs(min), fabs(max));
    if (histogram_precision(call) == SEAM_F16 && reach > 256)
        return 0; /* x * bins would overflow */
    const double margin = histogram_margin(call) * reach;
    return margin == 0 ? MOST_BINS : (int64_t)MIN(ceil((max - min) / (4 * margin)) - 1, MOST_BINS);
}

static bool is_fair(const request *call) {
    return request_number(call, "bins") <= (double)most_bins(call);
}

static void draw_limits(request *call, int64_t bins, rng *random) {
    const seam_type type = call->inputs[0].type;
    const double end = ldexp(1, seam_is_integer(type) ? type_digits(type) : 15);
    const double start = seam_is_integer(type) && !seam_is_signed(type) ? 0 : -end;
    const double power = ldexp(1, (int)rng_between(random, -2, 12));
    const double from = (double)rng_between(random, -300, 300) / (rng_chance(random, 50) ? 1 : 8);
    const double span = (double)rng_spread(random, 1, 4000) / (rng_chance(random, 50) ? 1 : 8);
    const double count = (double)bins, beyond = MIN(2 * end, 0x1p64);
    const double tiny = seam_is_integer(type) ? 0.25 : 0x1p-30;
    const double limits[][2] = {
        {0, count},
        {0, count},
        {-floor(count / 2), ceil(count / 2)},
        {0, 4 * count},
        {start, end},
        {start, end},
        {start, end - 1},
        {-power, power},
        {-power, power},
        {0, power},
        {from, from + span},
        {from, from + span},
        {from, from + span},
        {-span, 0},
        {0, 100},
        {0, 256},
        {-1.5e9, 1.5e9},
        {end / 2, end},
        {-beyond, beyond},
        {-span - 3, -3},
        {-tiny, 3 * tiny},
    };
    const double *chosen = RNG_PICK(random, limits);
    request_set(call, "min", chosen[0]);
    request_set(call, "max", chosen[1]);
}

static int64_t draw_bins(const test_case *test, rng *random) {
    const tensor_desc *shape = &test->request.inputs[0];
    int64_t batches = 1;
    for (int axis = 0; axis < shape->rank - 2; axis++) batches *= MAX(shape->shape[axis], 1);
    const int64_t most = rng_chance(random, 6) ? MOST_BINS : rng_chance(random, 40) ? 8192 : 300;
    const int64_t bins = rng_chance(random, 40)
                             ? INT64_C(1) << g_bit_storage(rng_spread(random, 1, most)) >> 1
                             : rng_spread(random, 1, most);
    return MIN(bins, MAX(MOST_COUNTS / batches, 1));
}

/* Whether some value of the samples' type lies in the last bin. */
static bool fills_last_bin(const request *call) {
    const seam_type type = call->inputs[0].type;
    const double min = request_number(call, "min"), max = request_number(call, "max");
    const double width = (max - min) / request_number(call, "bins");
    if (!seam_is_integer(type)) return width >= ldexp(fabs(max), 2 - type_digits(type));
    return width >= 1 && max > 0 && max <= ldexp(1, type_digits(type));
}

/* Floats are dense just below 0, and a last bin that starts just below 100 holds an integer. */
static void set_fallback_limits(request *call, bool is_swept) {
    const bool is_integer = seam_is_integer(call->inputs[0].type);
    request_set(call, "min", is_swept && is_integer ? 0 : -64);
    request_set(call, "max", !is_swept ? 64 : is_integer ? 100 + 0x1p-10 : 0);
}

static void choose_binning(test_case *test, const case_goal *wanted, rng *random) {
    request *call = &test->request;
    const int64_t bins = wanted->swept ? wanted->swept : draw_bins(test, random);
    request_set(call, "bins", (double)bins);
    for (int tries = 0; tries < 12; tries++) {
        draw_limits(call, bins, random);
        if (!request_repair(call) || most_bins(call) < bins) continue;
        if (!wanted->swept || fills_last_bin(call)) return;
    }
    set_fallback_limits(call, wanted->swept);
    if (wanted->swept && most_bins(call) < bins) request_set(call, "precision", 0);
    request_set(call, "bins", (double)MIN(bins, most_bins(call)));
}

static void choose(test_case *test, const case_goal *wanted, rng *random) {
    int64_t *settings = test->settings;
    choose_binning(test, wanted, random);
    settings[SET_PATTERN] = rng_between(random, SAMPLES_FILL, SAMPLES_EDGES);
    if (wanted->aim != AIM_FREE) {
        static const samples counted[] = {SAMPLES_UNIFORM, SAMPLES_CENTRES, SAMPLES_SKEWED};
        settings[SET_PATTERN] = wanted->swept ? SAMPLES_CENTRES : RNG_PICK(random, counted);
        if (wanted->aim == AIM_DEPTH && wanted->pattern % 3 == 1)
            settings[SET_PATTERN] = SAMPLES_SKEWED;
    }
    if (settings[SET_PATTERN] != SAMPLES_FILL) settings[SET_FILL] = FILL_ONES;
}

static const workload workloads[] = {
    {"histogram.f16", "256 bins, uniform from 0 to 1",
     "histogram/f16/N/bins=256,min=0,max=1,outside=drop,nan=none/samples=uniform", ONE_LINE, true},
    {"histogram.u8", "256 bins, uniform",
     "histogram/u8/N/bins=256,min=0,max=256,outside=drop/samples=uniform", ONE_LINE, true},
    {"histogram.u8.skewed", "15 samples in 16 fall in one bin",
     "histogram/u8/N/bins=256,min=0,max=256,outside=drop/samples=skewed", ONE_LINE, false},
    {"histogram.f32", "256 bins, uniform from 0 to 1",
     "histogram/f32/N/bins=256,min=0,max=1,outside=drop,nan=none/samples=uniform", ONE_LINE, false},
    {"histogram.f32.bins16", "16 bins",
     "histogram/f32/N/bins=16,min=0,max=1,outside=drop,nan=none/samples=uniform", ONE_LINE, false},
    {"histogram.f32.bins4096", "4096 bins",
     "histogram/f32/N/bins=4096,min=0,max=1,outside=drop,nan=none/samples=uniform", ONE_LINE,
     false},
    {"histogram.f32.skewed", "15 samples in 16 fall in one bin",
     "histogram/f32/N/bins=256,min=0,max=1,outside=drop,nan=none/samples=skewed", ONE_LINE, false},
    {"histogram.f64", "256 bins, uniform from 0 to 1",
     "histogram/f64/N/bins=256,min=0,max=1,outside=drop,nan=none/samples=uniform", ONE_LINE, false},
    {0},
};

static const exact_hooks hooks = {
    .takes_nan = nan_rule_takes_nan,
    .set_usual_params = set_usual_params,
    .patterns = {{"samples", sample_patterns, 0}, {0}, {"then_samples", sample_patterns, 0}},
    .domain = DOMAIN_ORDER,
    .sweeps = 2,
    .expense = 1,
    .is_fair = is_fair,
    .choose = choose,
    .fill = histogram_fill,
    .finish = histogram_finish,
    .accept_equivalent = histogram_accept_equivalent,
};

const operation operation_histogram = {
    .declared = {.name = "histogram",
                 .summary = "counts the samples of the last two axes in even bins",
                 .signature = "samples: T[...] -> counts: u32[...]",
                 .types = "T: " REAL_TYPES,
                 .empty = "..."},
    .params = {{"bins", PARAM_INTEGER, .rule = bins_rule, .required = true, .is_size = true},
               {"min", PARAM_REAL, .required = true},
               {"max", PARAM_REAL, .rule = max_rule, .required = true},
               {"outside", PARAM_WORD, .words = WORDS("clamp", "drop")},
               {"upper", PARAM_WORD, WORDS("closed", "open"), .rule = upper_rule},
               {"nan", PARAM_WORD, WORDS("skip", "none"), .rule = nan_rule},
               {"precision", PARAM_WORD, WORDS("f32", "input"), .rule = precision_rule}},
    CLASSIC_RANKS(1),
    .special_param = "nan",
    .adjust_outputs = adjust_outputs,
    .default_type = SEAM_U8,
    .classic = true,
    .hooks = &hooks,
    .benchmarks = {.workloads = workloads,
                   .free_params = WORDS("upper", "outside", "nan", "precision")},
};
