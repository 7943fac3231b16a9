#include "blocks/radix.h"

#include "blocks/widen.h"
#include "launch.h"

struct ordinal_kernels {
    bit_census (*census)(ordering order, const void *keys, int64_t count);
    void (*digits)(ordering order, uint32_t *digits, const void *keys, int64_t count, digit by);
    void (*ranks)(ordering order, int64_t *ranks, const void *keys, int64_t count);
    int64_t (*neighbours)(ordering order, const void *keys, int64_t count, int shift, bool tied);
    void (*fill)(void *keys, int64_t count, uint64_t bits);
};

/* NOLINTBEGIN(readability-duplicate-include) */
#define FLOATING false
#define SUFFIX u8
#define KEY uint8_t
#include "blocks/radix.inc"
#define SUFFIX u16
#define KEY uint16_t
#include "blocks/radix.inc"
#define SUFFIX u32
#define KEY uint32_t
#include "blocks/radix.inc"
#define SUFFIX u64
#define KEY uint64_t
#include "blocks/radix.inc"
#undef FLOATING

#define FLOATING true
#define SUFFIX f16
#define KEY uint16_t
#include "blocks/radix.inc"
#define SUFFIX f32
#define KEY uint32_t
#include "blocks/radix.inc"
#define SUFFIX f64
#define KEY uint64_t
#include "blocks/radix.inc"
/* NOLINTEND(readability-duplicate-include) */

enum { BATCH = 256 }; /* keys whose digits are worked out together */

static const struct ordinal_kernels *const KERNELS[2][9] = {
    {[1] = &kernels_u8, [2] = &kernels_u16, [4] = &kernels_u32, [8] = &kernels_u64},
    {[2] = &kernels_f16, [4] = &kernels_f32, [8] = &kernels_f64}};

ordering ordering_of(const seam_call *call) {
    const seam_type type = seam_type_of(&call->inputs[0]);
    const int64_t size = (int64_t)seam_type_size(type);
    const uint64_t sign = UINT64_C(1) << (8 * size - 1);
    const uint64_t reverse = seam_int(call, "descending") != 0 ? UINT64_MAX : 0;
    return (ordering){.key_size = size,
                      .value_size = call->input_count > 1 ? call->inputs[1].dtype.bits / 8 : 0,
                      .kernels = KERNELS[!seam_is_integer(type)][size],
                      .invertible = seam_is_integer(type) && call->input_count == 1,
                      .flip = (seam_is_signed(type) ? sign : 0) ^ reverse,
                      .infinity = seam_is(call, "nan", "greatest") ? infinity_bits(type) : sign,
                      .merged_zero = seam_is(call, "zeros", "equal") ? sign : 0};
}

ordering greatest_first(int64_t key_size) {
    return (ordering){.key_size = key_size,
                      .value_size = sizeof(int64_t),
                      .kernels = KERNELS[false][key_size],
                      .flip = ~(UINT64_C(1) << (8 * key_size - 1))};
}

bit_census take_census(const ordering *order, const void *keys, int64_t count) {
    return order->kernels->census(*order, keys, count);
}

int64_t find_neighbours(const ordering *order, const void *keys, int64_t count, int shift,
                        bool tied) {
    return order->kernels->neighbours(*order, keys, count, shift, tied);
}

void fill_keys(const ordering *order, void *keys, int64_t count, uint64_t ordinal) {
    order->kernels->fill(keys, count, ordinal ^ order->flip);
}

void count_digits(const ordering *order, const void *keys, int64_t count, digit by,
                  int64_t *counts) {
    uint32_t digits[BATCH];
    memset(counts, 0, sizeof *counts << by.bits);
    for (int64_t first = 0; first < count; first += BATCH) {
        const int64_t length = least(BATCH, count - first);
        order->kernels->digits(*order, digits, (const char *)keys + first * order->key_size, length,
                               by);
#pragma GCC unroll 4
        for (int64_t i = 0; i < length; i++) counts[digits[i]]++;
    }
}

/* No hardware prefetcher follows hundreds of streams, so if the targets are `far` from the core
 * each store asks for its bucket's next line. Near it, that would only crowd the cache. */
SPECIALISED void move_sized(char *to, const char *from, const int64_t *places, int64_t count,
                            bool far, int64_t size) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; i++) {
        char *target = to + places[i] * size;
        if (far) prefetch(target, CACHE_LINE);
        memcpy(target, from + i * size, size);
    }
}

static void move(char *to, const char *from, const int64_t *places, int64_t count, bool far,
                 int64_t size) {
    switch (size) {
    case 1: move_sized(to, from, places, count, far, 1); break;
    case 2: move_sized(to, from, places, count, far, 2); break;
    case 4: move_sized(to, from, places, count, far, 4); break;
    case 8: move_sized(to, from, places, count, far, 8); break;
    default: break;
    }
}

/* Places are worked out apart from the moves. In one loop, each load of a counter would wait for
 * the address of the move before it. */
void scatter_records(const ordering *order, records to, records from, int64_t count, digit by,
                     int64_t *next) {
    const bool far = count * (order->key_size + order->value_size) > SORT_FAR_BYTES;
    uint32_t digits[BATCH];
    int64_t places[BATCH];
    for (int64_t first = 0; first < count; first += BATCH) {
        const int64_t length = least(BATCH, count - first);
        const records batch = records_from(order, from, first);
        order->kernels->digits(*order, digits, batch.keys, length, by);
#pragma GCC unroll 4
        for (int64_t i = 0; i < length; i++) places[i] = next[digits[i]]++;
        move(to.keys, batch.keys, places, length, far, order->key_size);
        move(to.values, batch.values, places, length, far, order->value_size);
    }
}

void sort_by_rank(const ordering *order, records to, records from, int64_t count) {
    int64_t places[SORT_BY_RANK];
    order->kernels->ranks(*order, places, from.keys, count);
    move(to.keys, from.keys, places, count, false, order->key_size);
    move(to.values, from.values, places, count, false, order->value_size);
}
