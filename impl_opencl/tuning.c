#include "tuning.h"

#include "grid.h"

#include <inttypes.h>
#include <limits.h>

/* Building a program takes about a second, which only large calls earn back. Many calls share a
 * program that works on vectors, so that pays sooner. */
enum { SPECIALIZE_FROM = 1 << 20, VECTORS_FROM = 1 << 10 };

/* The first two are the real tunings. The rest shrink tiles and chunks until a few hundred elements
 * take every pass. A `compute_units` of 0 is the device's. Append only: case ids hold the index. */
static const tuning presets[] = {
    {.for_cpu = true, .work_group = 256, .items = 16384, .min_chunk = 32768},
    {.work_group = 256, .items = 7, .min_chunk = 1792},
    {.work_group = 8, .items = 3, .min_chunk = 24, .compute_units = 3},
    {.for_cpu = true, .work_group = 4, .items = 24, .min_chunk = 48, .compute_units = 3},
    {.work_group = 64, .items = 5, .min_chunk = 640, .compute_units = 1},
};

/* The options; 0, or NULL, where one is not given. */
typedef struct settings {
    const char *device_type;
    long compute_units;
    long work_group;
    long specialize_from;
    long vectors_from;
} settings;

static seam_status read_option(seam_cl *cl, const seam_option *option, settings *out) {
    if (strcmp(option->name, "device") == 0) return SEAM_OK;
    if (strcmp(option->name, "compute_units") == 0) {
        return seam_cl_number(cl, option, 1, 4096, &out->compute_units);
    }
    if (strcmp(option->name, "work_group") == 0) {
        return seam_cl_number(cl, option, 1, 65536, &out->work_group);
    }
    if (strcmp(option->name, "specialize_from") == 0) {
        return seam_cl_number(cl, option, 1, LONG_MAX, &out->specialize_from);
    }
    if (strcmp(option->name, "vectors_from") == 0) {
        return seam_cl_number(cl, option, 1, LONG_MAX, &out->vectors_from);
    }
    if (strcmp(option->name, "device_type") == 0) {
        out->device_type = option->value;
        if (strcmp(option->value, "cpu") == 0 || strcmp(option->value, "gpu") == 0) return SEAM_OK;
        return seam_cl_fail(cl, SEAM_ERROR, "device_type=%s: expected cpu or gpu", option->value);
    }
    return seam_cl_fail(cl, SEAM_ERROR,
                        "unknown option '%s'; the options are device, device_type, compute_units, "
                        "work_group, specialize_from and vectors_from",
                        option->name);
}

/* No kernel needs more local memory than this, bar the histogram's, which adapts. */
static i64 local_bytes_needed(const tuning *t) {
    return t->for_cpu ? 0 : 1024 + t->work_group * (48 + 16 * t->items);
}

static tuning fit(tuning t, const seam_cl *cl, const settings *given) {
    size_t limit = 1;
    cl_uint units = 1;
    cl_ulong local_bytes = 0;
    clGetDeviceInfo(cl->device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
    clGetDeviceInfo(cl->device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    clGetDeviceInfo(cl->device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL);
    if (given->work_group != 0 && (size_t)given->work_group < limit) limit = given->work_group;

    t.local_bytes = (i64)local_bytes;
    while (t.work_group > 1 &&
           (t.work_group > (i64)limit || local_bytes_needed(&t) > t.local_bytes)) {
        t.work_group /= 2;
    }
    if (given->compute_units != 0) t.compute_units = given->compute_units;
    if (t.compute_units == 0) t.compute_units = units;
    /* PoCL hands out work-groups in large batches, which only even out if there are many. */
    t.groups_per_unit = t.for_cpu ? 32 : 8;
    t.radix_bits = t.for_cpu ? 8 : 4;
    t.specialize_from = given->specialize_from != 0 ? given->specialize_from : INT64_MAX;
    t.vectors_from = given->vectors_from != 0 ? given->vectors_from : t.specialize_from;
    snprintf(t.name, sizeof t.name,
             "device_type=%s work_group=%" PRId64 " items=%" PRId64 " compute_units=%" PRId64,
             t.for_cpu ? "cpu" : "gpu", t.work_group, t.items, t.compute_units);
    return t;
}

seam_status choose_variants(seam_cl *cl, const seam_option *options, size_t count, variants *out) {
    settings given = {0};
    for (size_t i = 0; i < count; i++) {
        const seam_status status = read_option(cl, &options[i], &given);
        if (status != SEAM_OK) return status;
    }
    const bool cpu = given.device_type != NULL ? strcmp(given.device_type, "cpu") == 0 : cl->is_cpu;
    const size_t preferred = cpu ? 0 : 1;
    out->list[0] = fit(presets[preferred], cl, &given);
    if (given.specialize_from == 0) out->list[0].specialize_from = SPECIALIZE_FROM;
    if (given.vectors_from == 0) {
        out->list[0].vectors_from = least(out->list[0].specialize_from, VECTORS_FROM);
    }
    out->count = 1;
    for (size_t i = 0; i < sizeof presets / sizeof presets[0]; i++) {
        if (i == preferred || (given.device_type != NULL && presets[i].for_cpu != cpu)) continue;
        out->list[out->count++] = fit(presets[i], cl, &given);
    }
    return SEAM_OK;
}
