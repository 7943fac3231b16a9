#include "blocks/rescaling.h"

#include "blocks/lines.h"
#include "blocks/stream.h"
#include "blocks/strided.h"
#include "blocks/team.h"
#include "blocks/widen.h"

typedef struct rescaling_plan {
    const rescaling *op;
    const block_kernels *kernels;
    lines grid;
    converter *widen;
    converter *narrow;
    int64_t size;      /* of an element of the tensors */
    int64_t real_size; /* and of a block */
    int64_t block_rows;
    int64_t block_bytes;
    int threads;
    bool stream;
    const char *input;
    char *output;
    flat operands[MAX_OPERANDS];
    int operand_count;
    char *buffers;    /* of each thread in turn */
    double *measured; /* by each linked piece: a row of centers, and one of spreads */
} rescaling_plan;

typedef struct rescaler {
    const rescaling_plan *plan;
    piece part;
    block block;
    int64_t first;        /* the block's first row */
    span operand_rows;    /* that the operands were last loaded for */
    int64_t outer, inner; /* the block as a dense rectangle, */
    int64_t pitch;        /* whose rows are padded to this many elements */
    statistics total, more;
    char *spare; /* as large as the block, and so is the room for each operand after it */
} rescaler;

/* Whole vectors, and never a multiple of four cache lines, whose rows would crowd a few sets. */
static int64_t padded_width(int64_t width, int64_t size) {
    const int64_t bytes = round_up(width * size, VECTOR_BYTES);
    return (bytes + (bytes % (4 * CACHE_LINE) == 0 ? CACHE_LINE : 0)) / size;
}

static void plan_blocks(rescaling_plan *plan, int axis, const seam_call *call, const launch *how) {
    const int64_t size = (int64_t)seam_type_size(seam_accumulator(seam_type_of(call->inputs)));
    const int64_t room = how->tuning->block_bytes / size;
    const int64_t near = 2 * how->tuning->tile_bytes / size; /* stays in the first-level cache */
    const int64_t lanes = VECTOR_BYTES / size;
    lines *grid = &plan->grid;
    *grid = lines_of(call->inputs, call->outputs, axis, room);
    const int64_t length = grid->along.extent;
    grid->lengthwise =
        grid->across.extent < WIDE_PANEL || (lies_along_memory(grid) && length >= LONG_LINE);
    if (grid->lengthwise) {
        cut_panels(grid, least(BLOCK_LINES, near / round_up(length, lanes)));
        plan->block_rows = length <= room ? length : 2 * near;
        plan->block_bytes = grid->width * round_up(plan->block_rows, lanes) * size;
    } else {
        /* Columns are kept whole only if their rows are still worth a trip to memory. */
        const int64_t whole = (room / length - CACHE_LINE / size) / lanes * lanes;
        const int64_t width = lies_along_memory(grid) ? round_up(divide_up(near, length), lanes)
                              : whole * size >= STREAM_LEAST_BYTES ? whole
                                                                   : near / 2;
        cut_panels(grid, least(BLOCK_LINES, width));
        plan->block_rows = least(length, room / padded_width(grid->width, size));
        plan->block_bytes = plan->block_rows * padded_width(grid->width, size) * size;
    }
    /* A narrower panel may be padded more. */
    plan->block_bytes = round_up(
        plan->block_bytes + (grid->lengthwise ? 0 : plan->block_rows * CACHE_LINE), CACHE_LINE);
    plan->operand_count = call->input_count - 1;
    plan->real_size = size;
    plan->threads = threads_for(how, RESCALING_COST * seam_element_count(call->inputs) * size);
    if (length > lanes && !shares_evenly(grid->pieces, plan->threads)) {
        const int64_t parts =
            least(plan->threads, divide_up(EVEN_SHARES * plan->threads, grid->pieces));
        cut_pieces(grid, round_up(divide_up(length, parts), CACHE_LINE / size));
    }
}

static int64_t buffer_bytes(const rescaling_plan *plan, int threads) {
    return threads * (2 + plan->operand_count) * plan->block_bytes;
}

size_t rescaling_scratch_size(int axis, const seam_call *call, const launch *how) {
    if (seam_element_count(call->inputs) == 0) return 0;
    rescaling_plan plan;
    plan_blocks(&plan, axis, call, how);
    const int64_t rows = plan.grid.linked ? 2 * plan.grid.pieces : 0;
    return buffer_bytes(&plan, plan.threads) + rows * plan.grid.width * sizeof(double);
}

static pitch as_block(const lines *grid, int64_t along, int64_t across) {
    return grid->lengthwise ? (pitch){across, along} : (pitch){along, across};
}

static void shape_block(rescaler *self, int64_t first) {
    const rescaling_plan *plan = self->plan;
    const int64_t size = plan->real_size;
    const int64_t lanes = size == 4 ? VECTOR_BYTES / 4 : VECTOR_BYTES / 8;
    block *b = &self->block;
    self->first = first;
    b->rows = least(plan->block_rows, self->part.end - first);
    b->whole = b->rows == plan->grid.along.extent && !plan->grid.linked;
    self->outer = b->lengthwise ? self->part.width : b->rows;
    self->inner = b->lengthwise ? b->rows : self->part.width;
    self->pitch = b->lengthwise ? round_up(self->inner, lanes) : padded_width(self->inner, size);
    const int64_t vectors = divide_up(self->inner * size, VECTOR_BYTES);
    b->groups = b->lengthwise ? self->outer : vectors;
    b->vectors = b->lengthwise ? vectors : self->outer;
    b->group_step = b->lengthwise ? self->pitch * size : VECTOR_BYTES;
    b->vector_step = b->lengthwise ? VECTOR_BYTES : self->pitch * size;
}

/* Whether the kernels can work on the block where it lies in a tensor. */
static bool needs_no_copy(const rescaler *self, pitch step) {
    return self->plan->widen == NULL && self->pitch == self->inner &&
           is_packed(step, self->outer, self->inner);
}

static void load_block(rescaler *self, int64_t first) {
    const rescaling_plan *plan = self->plan;
    const lines *grid = &plan->grid;
    shape_block(self, first);
    const int64_t offset = self->part.input_offset + first * grid->along.input_stride;
    const char *from = plan->input + offset * plan->size;
    const pitch step = as_block(grid, grid->along.input_stride, grid->across.input_stride);
    const int64_t bytes = bytes_spanned(grid, self->block.rows, self->part.width, plan->size);
    self->block.ahead = (lookahead){{beyond(from, bytes)}, {bytes}};
    char *work = self->block.work;
    self->block.from = needs_no_copy(self, step) ? from : work;
    if (self->block.from == from) return;
    if (plan->widen != NULL && step.column == 1 && self->inner >= LONG_LINE) {
        for (int64_t row = 0; row < self->outer; row++) {
            plan->widen(work + row * self->pitch * plan->real_size,
                        from + row * step.row * plan->size, self->inner);
        }
        return;
    }
    copy_rectangle(plan->widen != NULL ? self->spare : work, (pitch){self->pitch, 1}, from, step,
                   self->outer, self->inner, plan->size);
    if (plan->widen != NULL) plan->widen(work, self->spare, self->outer * self->pitch);
}

static void load_operands(rescaler *self) {
    const rescaling_plan *plan = self->plan;
    const int64_t rows = self->block.rows;
    if (self->operand_rows.begin == self->first && self->operand_rows.end == self->first + rows) {
        return;
    }
    self->operand_rows = (span){self->first, self->first + rows};
    for (int i = 0; i < plan->operand_count; i++) {
        const void *read = flat_read(&plan->operands[i], self->first, rows, self->spare);
        char *room = self->spare + (1 + i) * plan->block_bytes;
        self->block.operands[i] = room;
        if (plan->widen != NULL) {
            plan->widen(room, read, rows);
        } else if (read != self->spare && rows * plan->size % VECTOR_BYTES == 0) {
            self->block.operands[i] = read;
        } else {
            memcpy(room, read, rows * plan->size);
        }
    }
}

static void rescale_block(rescaler *self) {
    const rescaling_plan *plan = self->plan;
    const lines *grid = &plan->grid;
    const int64_t size = plan->size;
    const int64_t outer = self->outer, inner = self->inner;
    char *to =
        plan->output + (self->part.output_offset + self->first * grid->along.output_stride) * size;
    const pitch step = as_block(grid, grid->along.output_stride, grid->across.output_stride);
    const pitch padded = {self->pitch, 1};
    block *b = &self->block;
    const bool direct = needs_no_copy(self, step) && (!plan->stream || is_vector_aligned(to));
    b->to = direct ? to : b->work;
    b->stream = direct && plan->stream;
    plan->kernels->rescale(plan->op, b, &self->total);
    if (direct) return;
    char *from = plan->narrow != NULL ? self->spare : b->work;
    char *unused = plan->narrow != NULL ? b->work : self->spare;
    if (plan->narrow != NULL) plan->narrow(from, b->work, outer * self->pitch);
    if (is_packed(step, outer, inner) && is_packed(padded, outer, inner)) {
        write_out(to, from, outer * inner * size, plan->stream, from);
    } else if (is_packed(step, outer, inner) ||
               is_packed((pitch){step.column, step.row}, inner, outer)) {
        copy_rectangle(unused, step, from, padded, outer, inner, size);
        write_out(to, unused, outer * inner * size, plan->stream, unused);
    } else {
        write_rectangle(to, step, from, self->pitch, outer, inner, size, plan->stream);
    }
}

static void pool_lines(rescaler *self, int64_t before, const double *centers, const double *spreads,
                       int64_t rows) {
    for (int64_t line = 0; line < self->part.width; line++) {
        self->plan->op->pool(&self->total.center[line], &self->total.spread[line], before,
                             centers[line], spreads[line], rows);
    }
}

static void measure_piece(rescaler *self) {
    const rescaling_plan *plan = self->plan;
    const int64_t begin = self->part.begin;
    for (int64_t first = begin; first < self->part.end; first += plan->block_rows) {
        load_block(self, first);
        plan->kernels->measure(plan->op, &self->block, first == begin ? &self->total : &self->more);
        if (first == begin) continue;
        pool_lines(self, first - begin, self->more.center, self->more.spread, self->block.rows);
    }
}

static void rescale_piece(rescaler *self) {
    const rescaling_plan *plan = self->plan;
    plan->op->finish(plan->op, self->total.spread, self->part.width, plan->grid.along.extent);
    for (int64_t first = self->part.begin; first < self->part.end; first += plan->block_rows) {
        if (!self->block.whole) load_block(self, first);
        load_operands(self);
        rescale_block(self);
    }
}

static double *measured_by(const rescaling_plan *plan, int64_t index) {
    return plan->measured + index * 2 * plan->grid.width;
}

/* Each thread pools the pieces of a panel in the same order, and so gets the same result. */
static void pool_pieces(rescaler *self) {
    const lines *grid = &self->plan->grid;
    const double *row = measured_by(self->plan, self->part.panel * grid->pieces_per_panel);
    memcpy(self->total.center, row, self->part.width * sizeof *row);
    memcpy(self->total.spread, row + grid->width, self->part.width * sizeof *row);
    for (int64_t first = grid->piece_rows; first < grid->along.extent; first += grid->piece_rows) {
        row += 2 * grid->width;
        pool_lines(self, first, row, row + grid->width,
                   least(grid->piece_rows, grid->along.extent - first));
    }
}

static void rescale_share(void *shared, member team) {
    const rescaling_plan *plan = shared;
    const lines *grid = &plan->grid;
    const span mine = share_of(team, grid->pieces, 1);
    rescaler self;
    self.plan = plan;
    self.block = (block){.work = plan->buffers + buffer_bytes(plan, team.index),
                         .lengthwise = grid->lengthwise};
    self.spare = self.block.work + plan->block_bytes;
    self.operand_rows = (span){0, 0};
    for (int64_t index = mine.begin; index < mine.end; index++) {
        self.part = piece_of(grid, index);
        measure_piece(&self);
        if (grid->linked) {
            double *row = measured_by(plan, index);
            memcpy(row, self.total.center, self.part.width * sizeof *row);
            memcpy(row + grid->width, self.total.spread, self.part.width * sizeof *row);
        } else {
            rescale_piece(&self);
        }
    }
    if (!grid->linked) return;
    wait_for_team(team);
    for (int64_t index = mine.begin; index < mine.end; index++) {
        self.part = piece_of(grid, index);
        pool_pieces(&self);
        rescale_piece(&self);
    }
}

void rescale_lines(const rescaling *op, const seam_call *call, const launch *how) {
    const seam_type type = seam_type_of(call->inputs);
    const int64_t count = seam_element_count(call->inputs);
    if (count == 0) return;
    rescaling_plan plan = {.op = op,
                           .kernels = type == SEAM_F64 ? &op->f64 : &op->f32,
                           .widen = value_widener(type),
                           .narrow = value_narrower(type),
                           .size = (int64_t)seam_type_size(type),
                           .input = seam_data(call->inputs),
                           .output = seam_data(call->outputs),
                           .buffers = seam_data(&call->scratch)};
    plan_blocks(&plan, op->axis, call, how);
    plan.stream = should_stream(how, count * plan.size);
    plan.measured = (double *)(plan.buffers + buffer_bytes(&plan, plan.threads));
    for (int i = 0; i < plan.operand_count; i++) plan.operands[i] = flat_of(&call->inputs[i + 1]);
    run_team(plan.threads, rescale_share, &plan);
}
