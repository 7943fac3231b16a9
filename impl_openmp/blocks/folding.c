#include "blocks/folding.h"

#include "blocks/stream.h"

static void fill_row(void *row, const element *value, int64_t count, int64_t size) {
    copy_rectangle(row, (pitch){0, 1}, value, (pitch){0, 0}, 1, count, size);
}

void plan_folding(folding *plan, const DLTensor *input, const DLTensor *output,
                  const seam_fold *fold, const launch *how) {
    const codec *c = &plan->codec;
    plan->codec = codec_of(seam_type_of(input), fold);
    const int64_t size = most(c->input_size, c->value_size);
    const int64_t outputs = seam_element_count(output);
    plan->grid = lines_of(input, output, fold->axis, how->tuning->tile_bytes / size);
    plan->input = seam_data(input);
    plan->output = seam_data(output);
    plan->threads = threads_for(how, most(seam_element_count(input), outputs) * size);
    plan->stream = should_stream(how, outputs * c->output_size);
    fill_row(&plan->start, &c->start, plan->grid.width, c->value_size);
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

const void *load_tile(const folding *plan, const piece *part, int64_t first, int64_t rows,
                      staging *stage) {
    const codec *c = &plan->codec;
    const pitch step = {plan->grid.along.input_stride, plan->grid.across.input_stride};
    const void *tile = input_row(plan, part, first);
    if (!is_packed(step, rows, part->width)) {
        copy_rectangle(stage->buffers, (pitch){part->width, 1}, tile, step, rows, part->width,
                       c->input_size);
        tile = stage->buffers;
    }
    tile = convert(c->widen, tile, rows * part->width, stage);
    return recode(c->encode, c, tile, rows * part->width, stage);
}

void store_tile(const folding *plan, const piece *part, int64_t first, int64_t rows,
                const void *tile, staging *stage) {
    const codec *c = &plan->codec;
    const int64_t count = rows * part->width;
    const pitch step = output_pitch(&plan->grid);
    if (count == 0) return;
    tile = convert(c->narrow, recode(c->decode, c, tile, count, stage), count, stage);
    if (is_packed(step, rows, part->width)) {
        write_out(output_row(plan, part, first), tile, count * c->output_size, plan->stream, tile);
    } else {
        copy_rectangle(output_row(plan, part, first), step, tile, (pitch){part->width, 1}, rows,
                       part->width, c->output_size);
    }
}

/* Input that needs no conversion is folded where it lies, which reads several streams at once. */
void fold_rows(const folding *plan, const piece *part, int64_t first, void *total, staging *stage) {
    const codec *c = &plan->codec;
    const lines *grid = &plan->grid;
    const int64_t columns = part->width * c->parts;
    const bool unconverted = c->widen == NULL && c->encode == NULL;
    if (unconverted && columns == 1 && grid->along.input_stride == 1) {
        c->monoid->fold(total, input_row(plan, part, first), part->end - first, 1);
    } else if (unconverted && grid->across.input_stride == 1 && part->width >= LONG_LINE) {
        for (int64_t row = first; row < part->end; row += READ_STREAMS) {
            c->monoid->fold_columns(total, input_row(plan, part, row),
                                    least(READ_STREAMS, part->end - row), columns,
                                    grid->along.input_stride * c->parts);
        }
    } else {
        for (int64_t row = first; row < part->end; row += grid->tile_rows) {
            const int64_t rows = least(grid->tile_rows, part->end - row);
            c->monoid->fold(total, load_tile(plan, part, row, rows, stage), rows, columns);
        }
    }
}

void fill_with_identity(const folding *plan, const piece *part, void *row) {
    const codec *c = &plan->codec;
    fill_row(row, &c->monoid->identity, part->width * c->parts, c->value_size / c->parts);
}
