/* Choosing the limits and the bins. */
#include "conformance/ops/histogram.h"

enum { MOST_BINS = 1 << 17, MOST_COUNTS = 1 << 19 };

binning request_binning(const request *of) {
    bound_call bound;
    request_bind(of, (DLDevice){kDLCPU, 0}, &bound);
    return binning_of(&bound.call);
}

seam_type histogram_precision(const request *of) {
    return request_is(of, "precision", "f32") ? SEAM_F32 : of->inputs[0].type;
}

double histogram_margin(const request *of) {
    const seam_type precision = histogram_precision(of);
    return seam_is_integer(precision) ? 0 : ldexp(32, -type_digits(precision));
}

/* As many as keep the margin under a quarter of a bin. */
static int64_t most_bins(const request *of) {
    const double min = request_number(of, "min"), max = request_number(of, "max");
    const double reach = MAX(fabs(min), fabs(max));
    if (histogram_precision(of) == SEAM_F16 && reach > 256) return 0; /* x * bins would overflow */
    const double margin = histogram_margin(of) * reach;
    return margin == 0 ? MOST_BINS : (int64_t)MIN(ceil((max - min) / (4 * margin)) - 1, MOST_BINS);
}

static bool is_fair(const request *of) {
    return request_number(of, "bins") <= (double)most_bins(of);
}

static void draw_limits(request *of, int64_t bins, dice *random) {
    const seam_type type = of->inputs[0].type;
    const double end = ldexp(1, seam_is_integer(type) ? type_digits(type) : 15);
    const double start = seam_is_integer(type) && !seam_is_signed(type) ? 0 : -end;
    const double power = ldexp(1, (int)dice_between(random, -2, 12));
    const double from = (double)dice_between(random, -300, 300) / (dice_chance(random, 50) ? 1 : 8);
    const double span = (double)dice_spread(random, 1, 4000) / (dice_chance(random, 50) ? 1 : 8);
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
    const double *chosen = DICE_PICK(random, limits);
    request_set(of, "min", chosen[0]);
    request_set(of, "max", chosen[1]);
}

static int64_t draw_bins(const test_case *of, dice *random) {
    const form *shape = &of->request.inputs[0];
    int64_t batches = 1;
    for (int axis = 0; axis < shape->rank - 2; axis++) batches *= MAX(shape->shape[axis], 1);
    const int64_t most = dice_chance(random, 6) ? MOST_BINS : dice_chance(random, 40) ? 8192 : 300;
    const int64_t bins = dice_chance(random, 40)
                             ? INT64_C(1) << g_bit_storage(dice_spread(random, 1, most)) >> 1
                             : dice_spread(random, 1, most);
    return MIN(bins, MAX(MOST_COUNTS / batches, 1));
}

/* Whether some value of the samples' type lies in the last bin. */
static bool fills_last_bin(const request *of) {
    const seam_type type = of->inputs[0].type;
    const double min = request_number(of, "min"), max = request_number(of, "max");
    const double width = (max - min) / request_number(of, "bins");
    if (!seam_is_integer(type)) return width >= ldexp(fabs(max), 2 - type_digits(type));
    return width >= 1 && max > 0 && max <= ldexp(1, type_digits(type));
}

/* Floats are dense just below 0, and a last bin that starts just below 100 holds an integer. */
static void set_fallback_limits(request *of, bool is_swept) {
    const bool is_integer = seam_is_integer(of->inputs[0].type);
    request_set(of, "min", is_swept && is_integer ? 0 : -64);
    request_set(of, "max", !is_swept ? 64 : is_integer ? 100 + 0x1p-10 : 0);
}

static void choose_binning(test_case *of, const theme *wanted, dice *random) {
    request *call = &of->request;
    const int64_t bins = wanted->swept ? wanted->swept : draw_bins(of, random);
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

static void choose(test_case *of, const theme *wanted, dice *random) {
    int64_t *settings = of->settings;
    choose_binning(of, wanted, random);
    settings[SET_PATTERN] = dice_between(random, SAMPLES_FILL, SAMPLES_EDGES);
    if (wanted->aim != AIM_FREE) {
        static const samples counted[] = {SAMPLES_UNIFORM, SAMPLES_CENTRES, SAMPLES_SKEWED};
        settings[SET_PATTERN] = wanted->swept ? SAMPLES_CENTRES : DICE_PICK(random, counted);
        if (wanted->aim == AIM_DEPTH && wanted->round % 3 == 1)
            settings[SET_PATTERN] = SAMPLES_SKEWED;
    }
    if (settings[SET_PATTERN] != SAMPLES_FILL) settings[SET_FILL] = FILL_ONES;
}

const examiner examiner_histogram = {
    .patterns = {{"samples",
                  WORDS("fill", "centres", "uniform", "beyond", "skewed", "limits", "edges"), 0}},
    .domain = DOMAIN_ORDER,
    .staple = SEAM_U8,
    .sweeps = 2,
    .expense = 1,
    .swept_param = "bins",
    .is_fair = is_fair,
    .choose = choose,
    .fill = histogram_fill,
    .finish = histogram_finish,
    .excuse = histogram_excuse,
};
