// gradient: central differences down and across each image, one-sided at its edges.
//
// A block stages a tile and its halo in shared memory, so each element comes from global memory
// about once for the five times that it is used. The images of a batch are stacked into one tall
// image, which lets many small ones share a tile. Where rows are aligned, a thread's cell is 16
// bytes wide for the load and for both stores; elsewhere it is one element.
#include "../blocks/layout.cuh"
#include "../blocks/load.cuh"

namespace impl {
namespace {

struct Images {
    Lines rows; // of all images
    i64 height; // of one image
    i64 cells;  // in a row
    char *down, *across;
    int tile_width, tile_height; // in cells
    u32 tiles_across;
};

// Whether a position along an axis has a neighbour on each side.
struct Neighbours {
    bool before, after;

    DEVICE Neighbours(i64 position, i64 extent)
        : before(position > 0), after(position + 1 < extent) {}

    template <class Real>
    DEVICE Real slope(Real previous, Real here, Real next) const {
        const Real difference = (after ? next : here) - (before ? previous : here);
        return before && after ? difference * Real(0.5) : difference;
    }
};

// A cell is N numbers. The halo outside the stack of images holds zeros, which are never used.
template <class Real, int N>
DEVICE void stage_with_halo(Real *tile, const Images &images, i64 top, i64 left, i64 cell_stride) {
    const u32 pitch = images.tile_width + 2, count = pitch * (images.tile_height + 2);
#pragma unroll 1
    for (u32 i = threadIdx.x; i < count; i += blockDim.x) {
        const i64 row = top - 1 + i / pitch, cell = left - 1 + i % pitch;
        if (row < 0 || row >= images.rows.count() || cell < 0 || cell >= images.cells) {
            Pack<Real, N>{}.store(tile + i * N);
            continue;
        }
        const char *source = images.rows.start(row) + cell * cell_stride;
        if constexpr (N == vector_items<Real>) {
            stage_vector(tile + i * N, source);
        } else {
            Pack<Real, N>::load(reinterpret_cast<const Real *>(source)).store(tile + i * N);
        }
    }
    finish_staging();
}

// An element is `Parts` numbers, and a cell is `Elements` elements.
template <class Real, int Parts, int Elements>
__global__ void __launch_bounds__(tuning::threads) gradient_kernel(const Images images) {
    constexpr int n = Parts * Elements;
    using Cell = Pack<Real, n>;
    SEAM_DYNAMIC_SHARED(uint4, storage);
    Real *tile = reinterpret_cast<Real *>(storage);
    const i64 top = i64{blockIdx.x / images.tiles_across} * images.tile_height;
    const i64 left = i64{blockIdx.x % images.tiles_across} * images.tile_width;
    stage_with_halo<Real, n>(tile, images, top, left, images.rows.stride * Elements);

    const int x = threadIdx.x % images.tile_width;
    const int y = threadIdx.x / images.tile_width * tuning::gradient_rows;
    const int pitch = (images.tile_width + 2) * n;
    const i64 cell = left + x, end = smaller(top + y + tuning::gradient_rows, images.rows.count());
    if (cell >= images.cells) return;
    const Real *centre = tile + (y + 1) * pitch + (x + 1) * n;
    i64 row_in_image = (top + y) % images.height;
#pragma unroll 1
    for (i64 row = top + y; row < end; row++, centre += pitch) {
        const Cell above = Cell::load(centre - pitch), below = Cell::load(centre + pitch);
        const Cell before = Cell::load(centre - n), after = Cell::load(centre + n);
        const Cell here = Cell::load(centre);
        const Neighbours vertical(row_in_image, images.height);
        Cell down, across;
#pragma unroll
        for (int i = 0; i < n; i++) {
            const Neighbours horizontal(cell * Elements + i / Parts, images.rows.length);
            const Real previous = (i < Parts ? before : here).item[(i + n - Parts) % n];
            const Real next = (i + Parts < n ? here : after).item[(i + Parts) % n];
            down.item[i] = vertical.slope(above.item[i], here.item[i], below.item[i]);
            across.item[i] = horizontal.slope(previous, here.item[i], next);
        }
        const i64 offset = (row * images.cells + cell) * n;
        down.store(reinterpret_cast<Real *>(images.down) + offset);
        across.store(reinterpret_cast<Real *>(images.across) + offset);
        if (++row_in_image == images.height) row_in_image = 0;
    }
}

template <class Real, int Parts, int Elements>
void launch(const Job &job, Images images) {
    images.cells = images.rows.length / Elements;
    const i64 strips = divide_up(images.rows.count(), tuning::gradient_rows);
    const int most = job.small_tiles ? 2 * warp_size : tuning::threads;
    const int usual_width = power_of_two_for(larger(images.cells, 4), tuning::gradient_width);
    const int depth = power_of_two_for(strips, most / usual_width);
    images.tile_width = power_of_two_for(larger(images.cells, usual_width), most / depth);
    images.tile_height = depth * tuning::gradient_rows;
    images.tiles_across = divide_up(images.cells, images.tile_width);

    const i64 tiles = images.tiles_across * divide_up(strips, depth);
    const size_t cell_bytes = sizeof(Real) * Parts * Elements;
    const size_t shared_bytes = cell_bytes * (images.tile_width + 2) * (images.tile_height + 2);
    SEAM_LAUNCH((gradient_kernel<Real, Parts, Elements>), tiles, images.tile_width * depth,
                shared_bytes, job.stream, images);
}

bool suits_vectors(const Images &images) {
    const Lines &rows = images.rows;
    bool aligned = is_vector_aligned(rows.data) && is_vector_aligned(images.down) &&
                   is_vector_aligned(images.across) && rows.length * rows.size % vector_bytes == 0;
    for (const i64 stride : rows.starts.strides) aligned = aligned && stride % vector_bytes == 0;
    return aligned && rows.is_contiguous();
}

template <class Real, int Parts>
void launch(const Job &job, const Images &images) {
    if (suits_vectors(images)) return launch<Real, Parts, vector_items<Real> / Parts>(job, images);
    launch<Real, Parts, 1>(job, images);
}

} // namespace

void run_gradient(Job &job) {
    const DLTensor &input = job.call.inputs[0];
    if (job.planning || seam_element_count(&input) == 0) return;
    Images images = {};
    images.rows = lines_of(job, input, input.ndim - 1);
    images.height = input.shape[input.ndim - 2];
    images.down = job.data(job.call.outputs[0]);
    images.across = job.data(job.call.outputs[1]);
    switch (seam_type_of(&input)) {
    case SEAM_F32: return launch<float, 1>(job, images);
    case SEAM_F64: return launch<double, 1>(job, images);
    case SEAM_C64: return launch<float, 2>(job, images);
    default: return launch<double, 2>(job, images);
    }
}

} // namespace impl
