// transpose: a copy to dense memory, of a view with two axes swapped.
//
// If the source runs along another axis than the target, tiles of those two axes turn round in
// shared memory, so that loads and stores both coalesce, 16 bytes to a thread where they are
// aligned. A tile takes the shape of the matrix, and so stays full for three columns as for 4096.
// If both run the same way, or the matrices are small enough for the cache, threads copy directly.
#include "transpose.cuh"

#include <cstdlib>

namespace impl {
namespace {

template <class Unit>
__global__ void __launch_bounds__(tuning::threads)
    copy_strided_kernel(const char *source, const __grid_constant__ JointLayout<1> layout,
                        Unit *target) {
    sweep(
        layout.count, worker_in(blockIdx.x, gridDim.x),
        [&](i64 i) { return *reinterpret_cast<const Unit *>(source + layout.offsets(i).item[0]); },
        [&](Unit unit, i64 i) { target[i] = unit; });
}

void copy_directly(const Job &job, const View &source, char *target) {
    JointLayout<1> layout({source});
    const i64 offsets = address_bits(source.data) | address_bits(target);
    with_unit(layout.widen(source.size, 1, offsets), [&](auto unit) {
        using Unit = decltype(unit);
        const tuning::Grid grid = tuning::sweep_grid(job, layout.count);
        SEAM_LAUNCH(copy_strided_kernel<Unit>, grid.blocks, grid.threads, 0, job.stream,
                    source.data, layout, reinterpret_cast<Unit *>(target));
    });
}

// One of a matrix's two axes.
struct Side {
    i64 extent;
    i64 source_stride, target_stride;
    int tile_bits;
    Divisor tiles;
    bool vectors; // whether the accesses that run along it are 16 bytes wide

    HOST_DEVICE int tile() const { return 1 << tile_bits; }
};

// The target runs along x, and the source along y.
struct Matrices {
    const char *source;
    char *target;
    JointLayout<2> starts;
    Side x, y;
};

// Where element (x, y) of a tile waits. A bank is skipped after each x, and another after each
// vector of them, which spreads a warp over the banks whichever way it runs.
template <class T>
HOST_DEVICE int padded_slot(int x, int y, int height) {
    constexpr int bank = sizeof(T) < 4 ? 4 / sizeof(T) : 1;
    return x * (height + bank) + x / vector_items<T> * bank + y;
}

// Only `width` by `height` elements of the tile are inside the matrix.
template <int N, class T>
DEVICE void load_turned(T *tile, const Matrices &plan, const char *corner, int width, int height) {
    using Elements = Pack<T, N>;
    const int y_bits = plan.y.tile_bits, y_mask = plan.y.tile() - 1;
    sweep_tile<N, N == 1 ? tuning::sweep_loads : vector_loads<T>>(
        width << y_bits,
        [&](int i) {
            if ((i & y_mask) >= height) return typename Elements::Words{};
            const i64 offset =
                (i >> y_bits) * plan.x.source_stride + (i & y_mask) * plan.y.source_stride;
            return Elements::load_words(reinterpret_cast<const T *>(corner + offset));
        },
        [&](typename Elements::Words words, int i) {
            const auto elements = bit_cast<Elements>(words);
            T *slots = tile + padded_slot<T>(i >> y_bits, i & y_mask, plan.y.tile());
#pragma unroll
            for (int j = 0; j < N; j++) slots[j] = elements.item[j];
        });
}

template <int N, class T>
DEVICE void store_turned(const T *tile, const Matrices &plan, char *corner, int width, int height) {
#pragma unroll 1
    for (int i = threadIdx.x * N; i < height << plan.x.tile_bits; i += blockDim.x * N) {
        const int x = i & (plan.x.tile() - 1), y = i >> plan.x.tile_bits;
        if (x >= width) continue;
        Pack<T, N> elements;
#pragma unroll
        for (int j = 0; j < N; j++) {
            elements.item[j] = tile[padded_slot<T>(x + j, y, plan.y.tile())];
        }
        elements.store(reinterpret_cast<T *>(corner + y * plan.y.target_stride) + x);
    }
}

template <class T>
__global__ void __launch_bounds__(tuning::threads)
    transpose_kernel(const __grid_constant__ Matrices plan) {
    constexpr int n = vector_items<T>;
    SEAM_DYNAMIC_SHARED(T, tile);
    const i64 strip = plan.x.tiles.quotient(blockIdx.x);
    const i64 x = plan.x.tiles.remainder(blockIdx.x) << plan.x.tile_bits;
    const i64 y = plan.y.tiles.remainder(strip) << plan.y.tile_bits;
    const int width = smaller(plan.x.tile(), plan.x.extent - x);
    const int height = smaller(plan.y.tile(), plan.y.extent - y);
    const auto start = plan.starts.offsets(plan.y.tiles.quotient(strip));

    const char *source =
        plan.source + start.item[0] + x * plan.x.source_stride + y * plan.y.source_stride;
    plan.y.vectors ? load_turned<n>(tile, plan, source, width, height)
                   : load_turned<1>(tile, plan, source, width, height);
    __syncthreads();
    char *target =
        plan.target + start.item[1] + x * plan.x.target_stride + y * plan.y.target_stride;
    plan.x.vectors ? store_turned<n>(tile, plan, target, width, height)
                   : store_turned<1>(tile, plan, target, width, height);
}

// The least power of two that reaches `value`, or 2^most, as an exponent.
int bits_for(i64 value, int most) { return __builtin_ctz(power_of_two_for(value, 1 << most)); }

void turn_tiles(const Job &job, const View &source, char *target, const JointLayout<2> &layout,
                int y_axis) {
    const int size = source.size;
    const auto side = [&](int axis) {
        const auto &strides = layout.strides[axis].item;
        return Side{layout.shape[axis].value, strides[0], strides[1], 0, {}, false};
    };
    Matrices plan = {source.data, target, {}, side(0), side(y_axis)};
    Side &x = plan.x, &y = plan.y;
    i64 source_offsets = address_bits(source.data) | x.source_stride | y.extent * size;
    for (int axis = 1; axis < layout.rank; axis++) {
        if (axis == y_axis) continue;
        plan.starts.add_outer_axis(layout.shape[axis].value, layout.strides[axis]);
        source_offsets |= layout.strides[axis].item[0];
    }
    y.vectors = y.source_stride == size && source_offsets % vector_bytes == 0;
    x.vectors = (address_bits(target) | x.extent * size) % vector_bytes == 0;

    const int bits = bits_for(tuning::transpose_tile(job, size), 16);
    y.tile_bits = bits_for(y.extent, bits - bits_for(x.extent, bits / 2));
    x.tile_bits = bits_for(x.extent, bits - y.tile_bits);
    x.tiles = Divisor(divide_up(x.extent, x.tile()));
    y.tiles = Divisor(divide_up(y.extent, y.tile()));
    const int threads = tuning::block_threads(job, x.tile() * y.tile(), tuning::transpose_items);
    with_unit(size, [&](auto unit) {
        using T = decltype(unit);
        SEAM_LAUNCH(transpose_kernel<T>, x.tiles.value * y.tiles.value * plan.starts.count, threads,
                    padded_slot<T>(x.tile(), 0, y.tile()) * sizeof(T), job.stream, plan);
    });
}

} // namespace

void copy_to_dense(const Job &job, const View &source, char *target) {
    if (job.planning || source.count() == 0) return;
    const JointLayout<2> layout({source, source.dense_at(target, source.size)});
    const auto step = [&](int axis) { return std::llabs(layout.strides[axis].item[0]); };
    int y_axis = 0;
    for (int axis = 1; axis < layout.rank; axis++) {
        if (step(axis) != 0 && step(axis) < step(y_axis)) y_axis = axis;
    }
    const i64 matrix = layout.shape[0].value * layout.shape[y_axis].value;
    if (y_axis == 0 || matrix < tuning::transpose_min_matrix) {
        return copy_directly(job, source, target);
    }
    turn_tiles(job, source, target, layout, y_axis);
}

void run_transpose(Job &job) {
    const View values = view_of(job, job.call.inputs[0]);
    copy_to_dense(job, values.swapped(seam_int(&job.call, "first"), seam_int(&job.call, "second")),
                  job.data(job.call.outputs[0]));
}

} // namespace impl
