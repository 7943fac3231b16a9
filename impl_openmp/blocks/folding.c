#include "blocks/folding.h"

#include "blocks/stream.h"

static void fill_row(tile_buffer *row, const element *value, int64_t count, int64_t size) {
    uint64_t words[2];
    memcpy(words, value, sizeof words);
    if (size == 2) words[0] = value->u16 * (UINT64_MAX / UINT16_MAX);
    if (size == 4) words[0] = value->u32 * (UINT64_MAX / UINT32_MAX);
    raw_vector filled;
#pragma GCC unroll 4
    for (int i = 0; i < VECTOR_BYTES / 8; i++) filled[i] = (long long)words[size > 8 ? i % 2 : 0];
    for (int64_t at = 0; at < count * size; at += VECTOR_BYTES) {
        store_raw(row->bytes + at, filled, false);
    }
}

static void plan_panels(folding *plan, const DLTensor *input, const DLTensor *output,
                        const seam_fold *fold, const launch *how, bool as_streams) {
    const codec *c = &plan->codec;
    plan->codec = codec_of(seam_type_of(input), fold);
    const int64_t size = most(c->input_size, c->value_size);
    const int64_t outputs = seam_element_count(output);
    plan->grid = lines_of(input, output, fold->axis, how->tuning->tile_bytes / size);
    if (as_streams && c->parts == 1)
        read_as_streams(&plan->grid, VECTOR_BYTES / c->value_size, READS_IN_BURSTS);
    plan->input = seam_data(input);
    plan->output = seam_data(output);
    plan->threads = threads_for(how, most(seam_element_count(input), outputs) * size);
    plan->stream = should_stream(how, outputs * c->output_size);
    fill_row(&plan->start, &c->start, plan->grid.width, c->value_size);
}

void plan_folding(folding *plan, const DLTensor *input, const DLTensor *output,
                  const seam_fold *fold, const launch *how) {
    plan_panels(plan, input, output, fold, how, false);
}

void plan_reduction(folding *plan, const DLTensor *input, const DLTensor *output,
                    const seam_fold *fold, const launch *how) {
    plan_panels(plan, input, output, fold, how, true);
    share_lines(&plan->grid, how, plan->threads, plan->grid.along.extent);
}

const char *accumulator_objection(const seam_call *call, const DLTensor *input,
                                  const DLTensor *output) {
    const seam_type usual = seam_fold_type(seam_fold_of(call).combine, seam_type_of(input));
    return seam_type_of(output) == usual ? NULL : "only the default accumulator type is supported";
}

static void *other_buffer(staging *stage, const void *in_use) {
    return &stage->buffers[in_use == &stage->buffers[0]];
}

static const void *convert(converter *step, const void *tile, int64_t count, staging *stage) {
    if (step == NULL) return tile;
    void *next = other_buffer(stage, tile);
    step(next, tile, count);
    return next;
}

static const void *recode(coder *step, const codec *with, const void *tile, int64_t count,
                          staging *stage) {
    if (step == NULL) return tile;
    void *next = other_buffer(stage, tile);
    step(next, tile, count, with);
    return next;
}

static bool is_unconverted(const codec *c) { return c->widen == NULL && c->encode == NULL; }

/* Rows that are dense but lie apart take their first step one by one, which also gathers them. */
static const void *load_rectangle(const codec *c, const char *from, pitch step, int64_t rows,
                                  int64_t columns, staging *stage) {
    const int64_t count = rows * columns;
    char *gathered = stage->buffers[0].bytes;
    if (is_packed(step, rows, columns)) {
        return recode(c->encode, c, convert(c->widen, from, count, stage), count, stage);
    }
    if (step.column != 1 || columns < LONG_LINE || is_unconverted(c)) {
        copy_rectangle(gathered, (pitch){columns, 1}, from, step, rows, columns, c->input_size);
        return recode(c->encode, c, convert(c->widen, gathered, count, stage), count, stage);
    }
    for (int64_t row = 0; row < rows; row++) {
        char *to = gathered + row * columns * c->value_size;
        const char *line = from + row * step.row * c->input_size;
        if (c->widen != NULL) {
            c->widen(to, line, columns);
        } else {
            c->encode(to, line, columns, c);
        }
    }
    return c->widen != NULL ? recode(c->encode, c, gathered, count, stage) : gathered;
}

const void *load_tile(const folding *plan, const piece *part, int64_t first, int64_t rows,
                      staging *stage) {
    const pitch step = {plan->grid.along.input_stride, plan->grid.across.input_stride};
    return load_rectangle(&plan->codec, input_row(plan, part, first), step, rows, part->width,
                          stage);
}

const void *with_slack(const folding *plan, const void *tile, int64_t count, staging *stage) {
    if (tile == &stage->buffers[0] || tile == &stage->buffers[1]) return tile;
    return memcpy(stage->buffers, tile, count * plan->codec.value_size);
}

const void *load_lines(const folding *plan, const piece *part, int64_t first, int64_t rows,
                       staging *stage) {
    if (part->bursts > 1) {
        return load_rectangle(&plan->codec, input_row(plan, part, 0),
                              (pitch){plan->grid.bursts.input_stride, 1}, READ_STREAMS,
                              part->width / READ_STREAMS * rows, stage);
    }
    const pitch step = {plan->grid.across.input_stride, plan->grid.along.input_stride};
    return load_rectangle(&plan->codec, input_row(plan, part, first), step, part->width, rows,
                          stage);
}

void store_row(const lines *grid, const piece *part, void *output, const void *row, int64_t size) {
    const int64_t group = part->bursts > 1 ? part->width / READ_STREAMS : part->width;
    char *to = (char *)output + part->output_offset * size;
    for (int64_t burst = 0; burst < part->bursts; burst++) {
        prefetch(to, (burst * grid->bursts.output_stride + 4 * grid->panels.output_stride) * size);
    }
    copy_rectangle(to, (pitch){grid->bursts.output_stride, grid->across.output_stride}, row,
                   (pitch){group, 1}, part->bursts, group, size);
}

void store_tile(const folding *plan, const piece *part, int64_t first, int64_t rows,
                const void *tile, staging *stage) {
    const codec *c = &plan->codec;
    const int64_t count = rows * part->width;
    const pitch step = output_pitch(&plan->grid);
    if (count == 0) return;
    tile = convert(c->narrow, recode(c->decode, c, tile, count, stage), count, stage);
    if (part->bursts > 1) {
        store_row(&plan->grid, part, plan->output, tile, c->output_size);
    } else if (is_packed(step, rows, part->width)) {
        write_out(output_row(plan, part, first), tile, count * c->output_size, plan->stream, tile);
    } else {
        copy_rectangle(output_row(plan, part, first), step, tile, (pitch){part->width, 1}, rows,
                       part->width, c->output_size);
    }
}

/* Below, input that needs no conversion is folded where it lies. */

static void fold_lengthwise(const folding *plan, const piece *part, int64_t first, void *total,
                            staging *stage) {
    const lines *grid = &plan->grid;
    const monoid *m = plan->codec.monoid;
    if (is_unconverted(&plan->codec) && grid->along.input_stride == 1 && part->bursts == 1) {
        m->fold_lines(total, input_row(plan, part, first), part->width, part->end - first,
                      grid->across.input_stride);
        return;
    }
    for (int64_t row = first; row < part->end; row += grid->tile_rows) {
        const int64_t rows = least(grid->tile_rows, part->end - row);
        m->fold_lines(total, load_lines(plan, part, row, rows, stage), part->width, rows, rows);
    }
}

/* Folds most of a panel whose elements are evenly spaced, with each tile made of bursts from
 * stretches that lie far apart. Returns the first row that is left. */
static int64_t fold_stretches(const folding *plan, const piece *part, int64_t first, void *total,
                              staging *stage) {
    const lines *grid = &plan->grid;
    const int64_t burst = grid->tile_rows / READ_STREAMS;
    const int64_t bursts = (part->end - first) / grid->tile_rows;
    const int64_t stretch = burst * odd_if_many(bursts);
    const pitch step = {stretch * grid->along.input_stride,
                        part->width == 1 ? grid->along.input_stride : 1};
    for (int64_t row = first; row < first + stretch; row += burst) {
        const void *tile = load_rectangle(&plan->codec, input_row(plan, part, row), step,
                                          READ_STREAMS, burst * part->width, stage);
        plan->codec.monoid->fold(total, tile, grid->tile_rows, part->width * plan->codec.parts);
    }
    return first + READ_STREAMS * stretch;
}

static void fold_blocks(const folding *plan, const piece *part, int64_t first, char *total,
                        staging *stage) {
    const codec *c = &plan->codec;
    const lines *grid = &plan->grid;
    const int64_t height = block_rows(grid);
    const int64_t width = grid->tile >> bit_width(height - 1);
    const bool in_place =
        is_unconverted(c) && grid->across.input_stride == 1 && part->width >= LONG_LINE;
    for (int64_t row = first; row < part->end; row += height) {
        const int64_t rows = least(height, part->end - row);
        if (in_place) {
            c->monoid->fold_columns(total, input_row(plan, part, row), rows, part->width * c->parts,
                                    grid->along.input_stride * c->parts);
            continue;
        }
        for (int64_t line = 0; line < part->width; line += width) {
            const piece block = lines_from(grid, *part, line, width);
            c->monoid->fold(total + line * c->value_size, load_tile(plan, &block, row, rows, stage),
                            rows, block.width * c->parts);
        }
    }
}

void fold_rows(const folding *plan, const piece *part, int64_t first, void *total, staging *stage) {
    const codec *c = &plan->codec;
    const lines *grid = &plan->grid;
    const pitch step = {grid->along.input_stride, grid->across.input_stride};
    if (is_unconverted(c) && part->width * c->parts == 1 && step.row == 1) {
        c->monoid->fold(total, input_row(plan, part, first), part->end - first, 1);
    } else if (grid->lengthwise) {
        fold_lengthwise(plan, part, first, total, stage);
    } else {
        const bool is_even = part->width == 1 || is_packed(step, 2, part->width);
        const bool is_long = part->end - first > 2 * grid->tile_rows;
        if (READS_IN_BURSTS && is_even && is_long && c->monoid->commutes &&
            grid->tile_rows >= READ_STREAMS) {
            first = fold_stretches(plan, part, first, total, stage);
        }
        fold_blocks(plan, part, first, total, stage);
    }
}

void fill_with_identity(const folding *plan, const piece *part, tile_buffer *row) {
    const codec *c = &plan->codec;
    fill_row(row, &c->monoid->identity, part->width * c->parts, c->value_size / c->parts);
}
