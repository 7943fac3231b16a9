#include "fault.h"

enum { TILE_ROWS = 8 };

static int64_t rows(const struct job *job) {
    return job->call->inputs->shape[job->call->inputs->ndim - 2];
}

static int64_t columns(const struct job *job) {
    return job->call->inputs->shape[job->call->inputs->ndim - 1];
}

/* The test for "nothing lies beyond this tile" is off by one, so the halo repeats the edge. */
static void ignore_lone_element(const struct job *job) {
    const int64_t edge = job->in.length - 2;
    if (!has_lone_element(job, job->in.length)) return;
    put(job->out, edge, half_difference(job->in.type, get(job->in, edge), get(job->in, edge - 1)));
}

static void lone_column_ignored(const struct job *job) {
    if (is_last_axis(job)) ignore_lone_element(job);
}

static void lone_row_ignored(const struct job *job) {
    if (!is_last_axis(job)) ignore_lone_element(job);
}

static bool unit_extent_unwritten(struct job *job) { return job->in.length == 1; }

/* Images are stacked, and a full tile at the foot of one takes its halo from the next. */
static void halo_from_next_image(const struct job *job) {
    const int64_t n = job->in.length, below = job->line_index + columns(job);
    if (is_last_axis(job) || n == 0 || n % job->tile != 0 || below >= job->line_count) return;
    const number halo = get(line_of(job->call->inputs, job->axis, below), 0);
    put(job->out, n - 1, half_difference(job->in.type, halo, get(job->in, n - 2)));
}

/* Full tiles, the strip to their right and the strip below are three launches. None has the corner.
 */
static bool corner_tile_unwritten(struct job *job) {
    if (!is_last_axis(job) || rows(job) < TILE_ROWS || columns(job) < job->tile) return false;
    if (job->line_index % rows(job) >= rows(job) - rows(job) % TILE_ROWS) {
        job->out.length -= columns(job) % job->tile;
    }
    return false;
}

static bool rows_past_grid_limit(struct job *job) {
    return is_last_axis(job) && job->line_index % rows(job) >= TILE_ROWS * GRID_LIMIT;
}

static bool images_past_grid_limit(struct job *job) {
    return is_last_axis(job) && job->line_index / rows(job) >= GRID_LIMIT;
}

static number shared_tile_is_f32(const struct job *job, number x) {
    return job->in.type == SEAM_C128 ? narrowed(SEAM_C64, x) : x;
}

/* The plug-in declares that it keeps them. */
static number subnormals_flushed(const struct job *job, number x) {
    return flushed(job->in.type, x);
}

/* A last stride of 1 is taken to mean that the rows have no padding. */
static bool row_pitch_ignored(struct job *job) {
    const DLTensor *in = job->call->inputs;
    if (in->ndim == 2 && is_last_axis(job) && in->strides[1] == 1 &&
        in->strides[0] > in->shape[1]) {
        job->in.at = (char *)seam_data(in) + job->line_index * in->shape[1] * job->in.step;
    }
    return false;
}

/* Two batch axes that lie in memory in the other order are walked in that order. */
static bool batch_axes_in_memory_order(struct job *job) {
    const DLTensor *in = job->call->inputs;
    if (in->ndim < 4 || in->strides[0] <= 0 || in->strides[0] >= in->strides[1]) return false;
    const int64_t per_image = job->line_count / (in->shape[0] * in->shape[1]);
    const int64_t image = job->line_index / per_image;
    const int64_t other = image % in->shape[0] * in->shape[1] + image / in->shape[0];
    job->in = line_of(in, job->axis, other * per_image + job->line_index % per_image);
    return false;
}

/* The derivative of floats at `count` neighbouring places. `scale` is 1/2 inside and 1 at an end.
 */
static void subtract_floats(float *out, const float *after, const float *before, int64_t count,
                            float scale) {
    for (int64_t i = 0; i < count; i++) out[i] = (after[i] - before[i]) * scale;
}

/* What the plain kernel gives for a dense f32 matrix, but in memory order: at 2^30 elements, going
 * down one column at a time takes minutes. The first column's turn serves for all of them. */
static bool differentiate_quickly(const struct job *job) {
    const DLTensor *input = job->call->inputs;
    const int64_t n = job->in.length, pitch = is_last_axis(job) ? 1 : columns(job);
    if (job->in.type != SEAM_F32 || input->ndim != 2 || !seam_is_dense(input) || n < 2)
        return false;
    if (!is_last_axis(job) && job->line_index > 0) return true;
    const float *in = (const float *)job->in.at;
    float *out = (float *)job->out.at;
    const int64_t last = (n - 1) * pitch;
    subtract_floats(out, in + pitch, in, pitch, 1);
    subtract_floats(out + pitch, in + 2 * pitch, in, last - pitch, 0.5F);
    subtract_floats(out + last, in + last, in + last - pitch, pitch, 1);
    return true;
}

static bool byte_offset_in_32_bits(struct job *job) {
    char *first = seam_data(job->call->inputs);
    if (job->in.at > first) job->in.at = first + (uint32_t)(job->in.at - first);
    return differentiate_quickly(job);
}

/* Long aligned rows of floats go four at a time, and that path halves the last column too. */
static void vector_path_halves_last_column(const struct job *job) {
    const int64_t n = job->in.length;
    if (is_last_axis(job) && job->in.type == SEAM_F32 && is_contiguous(job->in) && n > job->tile &&
        n % 4 == 0 && (uintptr_t)job->in.at % 16 == 0) {
        put(job->out, n - 1, real(get(job->out, n - 1).f / 2));
    }
}

/* The stencil has three weights, and the zero in the middle makes NaN of an infinity. */
static void centre_weighted_by_zero(const struct job *job) {
    for (int64_t i = 1; job->in.type == SEAM_F64 && i < job->in.length - 1; i++) {
        if (!isfinite(get(job->in, i).f)) put(job->out, i, real(NAN));
    }
}

/* The halo is fetched from one element lower in memory, which is the wrong way in a mirrored row.
 */
static void mirrored_halo_from_wrong_side(const struct job *job) {
    if (!is_last_axis(job) || job->in.step >= 0) return;
    for (int64_t i = job->tile; i < job->in.length - 1; i += job->tile) put(job->out, i, real(0));
}

/* Tiles are taken in groups of eight tile rows. A last, shorter group gets its first column only.
 */
static bool short_group_one_tile_wide(struct job *job) {
    const int64_t group = INT64_C(8) * TILE_ROWS;
    if (is_last_axis(job) && rows(job) > group &&
        job->line_index % rows(job) >= rows(job) - rows(job) % group) {
        job->out.length = smaller(job->out.length, job->tile);
    }
    return false;
}

/* A complex tile that is one short counts as full, and its last element takes a halo of zero. */
static void nearly_full_tile_has_halo(const struct job *job) {
    const int64_t n = job->in.length;
    if (is_last_axis(job) && seam_is_complex(job->in.type) && n % job->tile == job->tile - 1) {
        put(job->out, n - 1, half_difference(job->in.type, real(0), get(job->in, n - 2)));
    }
}

/* The row above a tile is kept in a buffer of floats. */
static void halo_row_is_f32(const struct job *job) {
    if (is_last_axis(job) || job->in.type != SEAM_F64) return;
    for (int64_t i = job->tile; i < job->in.length - 1; i += job->tile) {
        put(job->out, i,
            half_difference(SEAM_F64, get(job->in, i + 1),
                            narrowed(SEAM_F32, get(job->in, i - 1))));
    }
}

/* Where both extents pass one block of 16, the numbers of blocks are rounded down. */
static bool blocks_rounded_down(struct job *job) {
    if (rows(job) > 16 && columns(job) > 16) job->out.length -= job->out.length % 16;
    return false;
}

/* Each neighbour is halved before the subtraction, which drops the last bit of a subnormal one. */
static void halved_before_subtraction(const struct job *job) {
    for (int64_t i = 1; job->in.type == SEAM_F32 && i < job->in.length - 1; i++) {
        put(job->out, i, real((float)get(job->in, i + 1).f / 2 - (float)get(job->in, i - 1).f / 2));
    }
}

/* A square column-major matrix passes the test for density, and is read as its transpose. */
static bool square_transpose_taken_as_dense(struct job *job) {
    const DLTensor *in = job->call->inputs;
    if (in->ndim == 2 && rows(job) == columns(job) && in->strides[0] == 1 &&
        in->strides[1] == rows(job)) {
        job->in = line_of(in, 1 - job->axis, job->line_index);
    }
    return false;
}

/* The path with 16-byte stores checks the alignment of the first output alone. */
static bool second_output_alignment_unchecked(struct job *job) {
    if (is_last_axis(job) && job->in.type == SEAM_F32 && columns(job) > job->tile &&
        columns(job) % 4 == 0 && (uintptr_t)seam_data(job->call->outputs) % 16 == 0) {
        job->out.at -= (uintptr_t)job->out.at % 16;
    }
    return false;
}

/* The test that an axis is long enough to differentiate is applied to the batch axes too. */
static bool batch_of_one_refused(struct job *job) {
    const DLTensor *in = job->call->inputs;
    return fail_if(
        in->ndim > 2 && in->shape[in->ndim - 3] == 1 && rows(job) > 1 && columns(job) > 1, job);
}

/* Where there are several tiles across, the last stops short of the right edge. */
static bool right_edge_unwritten(struct job *job) {
    job->out.length -= is_last_axis(job) && job->in.type == SEAM_F64 && columns(job) > job->tile;
    return false;
}

/* The distance to the row below is held in 16 bits. */
static bool row_pitch_in_16_bits(struct job *job) {
    const int64_t size = (int64_t)seam_type_size(job->in.type);
    if (!is_last_axis(job) && job->in.step > 0 && columns(job) >= TWO_TO(16))
        job->in.step = (uint16_t)(job->in.step / size) * size;
    return false;
}

/* Two batch axes are merged under the smaller stride, so a broadcast outer one hides the other. */
static bool broadcast_batch_merged(struct job *job) {
    const DLTensor *in = job->call->inputs;
    if (in->ndim < 4 || in->strides[0] != 0 || in->strides[1] == 0 || in->shape[0] < 2)
        return false;
    job->in =
        line_of(in, job->axis, job->line_index % (job->line_count / (in->shape[0] * in->shape[1])));
    return false;
}

const struct fault gradient_faults[] = {
    FAULT(lone_column_ignored, after, PAST_TILE, .source = "arrayfire/arrayfire commit a3de665d"),
    FAULT(lone_row_ignored, after, PAST_TILE, .source = "arrayfire/arrayfire commit a3de665d"),
    FAULT(unit_extent_unwritten, kernel, FROM(1)),
    FAULT(halo_from_next_image, after, FROM_TILES(2, 0)),
    FAULT(corner_tile_unwritten, kernel, FROM_TILES(TILE_ROWS + 1, TILE_ROWS + 1)),
    FAULT(rows_past_grid_limit, kernel, FROM(TILE_ROWS *GRID_LIMIT + 1)),
    FAULT(images_past_grid_limit, kernel, FROM(GRID_LIMIT + 1)),
    FAULT(shared_tile_is_f32, load, FROM(2)),
    FAULT(subnormals_flushed, load, FROM(2)),
    FAULT(row_pitch_ignored, kernel, FROM(4)),
    FAULT(batch_axes_in_memory_order, kernel, FROM(8)),
    FAULT(byte_offset_in_32_bits, kernel, FROM(TWO_TO(28) + 1)),
    FAULT(vector_path_halves_last_column, after, PAST_TILE),
    FAULT(centre_weighted_by_zero, after, FROM(3)),
    FAULT(mirrored_halo_from_wrong_side, after, FROM_TILES(1, 2)),
    FAULT(short_group_one_tile_wide, kernel, FROM_TILES(8 * TILE_ROWS + 1, 8 * TILE_ROWS + 1)),
    FAULT(nearly_full_tile_has_halo, after, FROM_TILES(1, -1)),
    FAULT(halo_row_is_f32, after, FROM_TILES(1, 2)),
    FAULT(blocks_rounded_down, kernel, FROM(17 * 17), .source = "CliMA/Oceananigans.jl issue 780"),
    FAULT(halved_before_subtraction, after, FROM(3)),
    FAULT(square_transpose_taken_as_dense, kernel, FROM(4)),
    FAULT(second_output_alignment_unchecked, kernel, PAST_TILE),
    FAULT(batch_of_one_refused, kernel, FROM(4), .source = "pytorch/pytorch issue 67919"),
    FAULT(right_edge_unwritten, kernel, PAST_TILE, .source = "usnistgov/hiperc issue 112"),
    FAULT(row_pitch_in_16_bits, kernel, FROM(TWO_TO(17))),
    FAULT(broadcast_batch_merged, kernel, FROM(4)),
    {0},
};
