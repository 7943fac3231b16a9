/* The tensor cores: mma, wmma and ldmatrix. Products are summed in doubles and rounded once, which
 * is not a GPU's bits. */
#include "emulator/ptx/instructions/formats.h"
#include "emulator/ptx/instructions/fragment.h"
#include "emulator/ptx/instructions/gather.h"
#include "emulator/ptx/instructions/lanewise.h"
#include "emulator/ptx/instructions/memory.h"
#include "emulator/ptx/machine/report.h"

enum { ROW_ALIGNMENT = 16 };

typedef struct matrix {
    double values[MOST_EXTENT][MOST_EXTENT];
    mark unset[MOST_EXTENT][MOST_EXTENT];
    mark unset_rows[MOST_EXTENT], unset_columns[MOST_EXTENT];
} matrix;

static void require_whole_warp(const warp *w, const instruction *in, lane_mask lanes) {
    if (lanes != ALL_LANES)
        report_lane(w, in, FIRST_LANE(lanes), "bad mask",
                    "works on a matrix, with only the lanes 0x%08x of its warp", lanes);
}

static void read_matrix(const warp *w, const fragment *part, matrix *read) {
    memset(read->unset_rows, MARK_SET, sizeof read->unset_rows);
    memset(read->unset_columns, MARK_SET, sizeof read->unset_columns);
    const type_facts *t = part->type;
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        for (int i = 0; i < elements_per_lane(part); i++) {
            const cell_index at = fragment_cell(part, lane, i);
            mark *unset = &read->unset[at.row][at.column];
            const uint64_t bits = fragment_get(w, part, lane, i, unset);
            read->values[at.row][at.column] = t->kind == KIND_FLOAT
                                                  ? float_decode(bits, t, false)
                                                  : (double)(int64_t)extend(bits, t);
            if (*unset != MARK_SET)
                read->unset_rows[at.row] = read->unset_columns[at.column] = *unset;
        }
    }
}

/* In the order D, A, B, C. With two types, which are those of D and C, the others are f16. */
static void product_fragments(const instruction *in, fragment parts[4]) {
    const uint8_t implied[] = {in->types[0], TYPE_f16, TYPE_f16, in->types[1]};
    const uint8_t *each = in->types[2] == TYPE_none ? implied : in->types;
    const operand *registers = in->results;
    for (int i = 0; i < 4; registers += in->group_sizes[i++]) {
        parts[i] = fragment_of(in, i == 0 ? MATRIX_C : (matrix_role)(i - 1), each[i], registers,
                               in->group_sizes[i]);
    }
}

static void multiply(warp *w, const instruction *in, lane_mask lanes,
                     G_GNUC_UNUSED const gathering *all) {
    require_whole_warp(w, in, lanes);
    fragment parts[4];
    product_fragments(in, parts);
    matrix a, b, c;
    read_matrix(w, &parts[1], &a);
    read_matrix(w, &parts[2], &b);
    read_matrix(w, &parts[3], &c);
    const type_facts *t = parts[0].type;
    const float_rules rules = {.stays_finite = HAS(in, satfinite)};
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        for (int i = 0; i < elements_per_lane(&parts[0]); i++) {
            const cell_index at = fragment_cell(&parts[0], lane, i);
            double sum = c.values[at.row][at.column];
            for (int k = 0; k < parts[1].columns; k++) {
                const double left = a.values[at.row][k], right = b.values[k][at.column];
                sum = t->bits == 64 ? fma(left, right, sum) : sum + left * right;
            }
            const uint64_t bits = t->kind == KIND_FLOAT ? float_encode(sum, t, &rules)
                                  : rules.stays_finite  ? saturate((int64_t)sum, t)
                                                        : (uint64_t)(int64_t)sum;
            const mark factor = MAX(a.unset_rows[at.row], b.unset_columns[at.column]);
            fragment_put(w, &parts[0], lane, i, bits, MAX(factor, c.unset[at.row][at.column]));
        }
    }
}

static const char *prepare_product(instruction *in) {
    fragment parts[4];
    product_fragments(in, parts);
    for (int i = 0; i < 4; i++) {
        if (!fragment_is_whole(&parts[i])) return "the wrong number of registers for this shape";
    }
    return NULL;
}

static fragment moved_fragment(const instruction *in) {
    const matrix_role which = HAS(in, a) ? MATRIX_A : HAS(in, b) ? MATRIX_B : MATRIX_C;
    if (in->result_count > 0)
        return fragment_of(in, which, in->types[0], in->results, in->result_count);
    return fragment_of(in, which, in->types[0], in->sources + 1, in->group_sizes[1]);
}

static const char *prepare_move(instruction *in) {
    const fragment part = moved_fragment(in);
    return fragment_is_whole(&part) ? NULL : "the wrong number of registers for this shape";
}

static void move_element(const memory_access *at, const fragment *part, int element) {
    const lane_mask unset = at->kind == ACCESS_READ ? unset_lanes_read(at) : 0;
    lane_mask unchanged = 0;
    FOR_LANES(lane, at->lanes) {
        const uint64_t held = read_value(access_bytes(at, lane), at->size);
        if (at->kind == ACCESS_READ) {
            fragment_put(at->warp, part, (int)lane, element, held,
                         unset & LANE_BIT(lane) ? unset_read(at, lane, 0, at->size).origin
                                                : MARK_SET);
            continue;
        }
        mark origin;
        const uint64_t bits = fragment_get(at->warp, part, (int)lane, element, &origin);
        memcpy(access_bytes(at, lane), &bits, at->size);
        unset_write(at, lane, 0, at->size,
                    (unset_value){origin != MARK_SET ? UINT64_MAX : 0, origin});
        unchanged |= (lane_mask)(bits == held) << lane;
    }
    races_check(at, at->lanes, unchanged);
}

/* wmma.load and wmma.store. Which lane moves which element is not defined, so the warp acts as one.
 */
static void move_fragment(warp *w, const instruction *in, lane_mask lanes,
                          G_GNUC_UNUSED const gathering *all) {
    require_whole_warp(w, in, lanes);
    const fragment part = moved_fragment(in);
    const uint32_t width = part.type->bits / 8;
    const int64_t dense = HAS(in, col) ? part.rows : part.columns;
    const int64_t stride =
        in->group_sizes[2] != 0 ? (int32_t)source_row(w, in, in->source_count - 1)[0] : dense;
    memory_access at;
    access_begin(&at, w, in, &in->sources[0], in->space, lanes, width,
                 in->result_count > 0 ? ACCESS_READ : ACCESS_WRITE);
    const uint64_t start = at.addresses[0];
    if ((start | (uint64_t)stride * width) % ROW_ALIGNMENT != 0) {
        report_lane(w, in, 0, "misaligned access",
                    "moves a matrix whose start or stride is not a multiple of 16 bytes");
    }
    order_lanes(w, lanes);
    for (int i = 0; i < elements_per_lane(&part); i++) {
        for (int lane = 0; lane < WARP_SIZE; lane++) {
            const cell_index cell = fragment_cell(&part, lane, i);
            at.addresses[lane] = start + width * (HAS(in, col) ? cell.column * stride + cell.row
                                                               : cell.row * stride + cell.column);
        }
        at.pending = lanes;
        while (access_next(&at)) move_element(&at, &part, i);
    }
    order_lanes(w, lanes);
}

/* Squares of 8 by 8 halves. Row `r` of square `s` is number 8 s + r. */
typedef struct squares {
    uint16_t halves[WARP_SIZE][8];
    mark unset[WARP_SIZE][8];
} squares;

static void spread_squares(warp *w, const instruction *in, const squares *from) {
    const fragment part = {.type = &types[TYPE_b16], .registers = in->results};
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        for (int i = 0; i < 2 * in->result_count; i++) {
            const int across = lane / 4, along = lane % 4 * 2 + i % 2;
            const int line = i / 2 * 8 + (HAS(in, trans) ? along : across),
                      place = HAS(in, trans) ? across : along;
            fragment_put(w, &part, lane, i, from->halves[line][place], from->unset[line][place]);
        }
    }
}

static void load_squares(warp *w, const instruction *in, lane_mask lanes,
                         G_GNUC_UNUSED const gathering *all) {
    require_whole_warp(w, in, lanes);
    squares read = {0};
    memory_access at;
    order_lanes(w, lanes);
    access_begin(&at, w, in, &in->sources[0], in->space, low_bits(8 * in->result_count),
                 sizeof read.halves[0], ACCESS_READ);
    while (access_next(&at)) {
        FOR_LANES(lane, at.lanes) memcpy(read.halves[lane], access_bytes(&at, lane), at.size);
        FOR_LANES(lane, unset_lanes_read(&at)) {
            for (int i = 0; i < 8; i++)
                read.unset[lane][i] = unset_read(&at, lane, 2 * i, 2).origin;
        }
        races_check(&at, at.lanes, 0);
    }
    order_lanes(w, lanes);
    spread_squares(w, in, &read);
}

static void transpose_square(warp *w, const instruction *in, lane_mask lanes,
                             G_GNUC_UNUSED const gathering *all) {
    require_whole_warp(w, in, lanes);
    const fragment part = {.type = &types[TYPE_b16], .registers = in->sources};
    squares held;
    for (int i = 0; i < 2 * WARP_SIZE; i++)
        held.halves[i / 8][i % 8] = fragment_get(w, &part, i / 2, i % 2, &held.unset[i / 8][i % 8]);
    spread_squares(w, in, &held);
}

static const char *prepare_squares(instruction *in) {
    return in->result_count == (HAS(in, x4)   ? 4
                                : HAS(in, x2) ? 2
                                              : 1)
               ? NULL
               : "the wrong number of registers";
}

#define WARP_WIDE "sync aligned "
#define WMMA_SHAPES "m16n16k16|m32n8k16|m8n32k16|m16n16k8|m8n8k4"
#define WMMA_MOVE WARP_WIDE "row|col [global|shared] " WMMA_SHAPES
#define WMMA_PRODUCT WARP_WIDE "mma row|col row|col [satfinite] [rn] " WMMA_SHAPES
#define PRODUCT "DSSS", gather, UNSET_BY_HANDLER, prepare_product, .collective = multiply

const opcode matrix_opcodes[] = {
    {"mma", "f16|f32 f16 f16 f16|f32", WARP_WIDE "row col m16n8k8|m16n8k16", PRODUCT},
    {"mma", "f32 bf16 bf16 f32", WARP_WIDE "row col m16n8k8|m16n8k16", PRODUCT},
    {"mma", "f32 tf32 tf32 f32", WARP_WIDE "row col m16n8k4|m16n8k8", PRODUCT},
    {"mma", "f64 f64 f64 f64", WARP_WIDE "row col m8n8k4 [rn]", PRODUCT},
    {"mma", "s32 s8|u8 s8|u8 s32", WARP_WIDE "row col m8n8k16|m16n8k16|m16n8k32 [satfinite]",
     PRODUCT},
    {"wmma", "f16|f32 f16|f32", WMMA_PRODUCT, PRODUCT},
    {"wmma", "f32|f64 bf16|tf32|f64 bf16|tf32|f64 f32|f64", WMMA_PRODUCT, PRODUCT},
    {"wmma", "s32 s8|u8 s8|u8 s32", WMMA_PRODUCT, PRODUCT},
    {"wmma", "f16|bf16|tf32|f32|f64|s8|u8|s32", "load a|b|c " WMMA_MOVE, "Dm?s", gather,
     UNSET_BY_HANDLER, prepare_move, .collective = move_fragment},
    {"wmma", "f16|f32|f64|s32", "store d " WMMA_MOVE, "mS?s", gather, UNSET_BY_HANDLER,
     prepare_move, .collective = move_fragment},
    {"ldmatrix", "b16", WARP_WIDE "m8n8 x1|x2|x4 [trans] [shared]", "Dm", gather, UNSET_BY_HANDLER,
     prepare_squares, .collective = load_squares},
    {"movmatrix", "b16", WARP_WIDE "m8n8 trans", "ds", gather, UNSET_BY_HANDLER,
     .collective = transpose_square},
    {0},
};
