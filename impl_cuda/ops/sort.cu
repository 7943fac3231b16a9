// sort: a stable sort of each row, with values or without.
//
// Long rows get a onesweep radix sort (sort_onesweep.cuh). One read of the keys counts the digits
// of every pass. Each pass then reads and writes the keys once: a tile ranks its keys with warp
// votes, sorts them in shared memory so that the stores coalesce, and learns where each digit goes
// from a decoupled look-back. Rows that fit shared memory never leave it (sort_merge.cuh).
#include "sort_merge.cuh"
#include "sort_onesweep.cuh"

#include <utility>

namespace impl {
namespace {

SortRows rows_of(const Job &job, const DLTensor *tensors) {
    const int axis = tensors[0].ndim - 1;
    return {lines_of(job, tensors[0], axis),
            job.call.input_count == 2 ? lines_of(job, tensors[1], axis) : Lines{}};
}

// Dense rows like `like`, at `data`.
Lines dense_rows(const Lines &like, i64 count, char *data) {
    return dense_lines(data, count, like.length, like.size);
}

// A KeyOrder for integers of up to 32 bits, in one instruction.
struct IntegerOrder {
    u32 flip;

    explicit IntegerOrder(const KeyOrder<u32> &order) : flip(order.score.toggle.if_clear) {}
    DEVICE u32 operator()(u32 bits) const { return bits ^ flip; }
};

// Sorts a group of rows at a time, in launches of a bounded number of tiles. That bounds the
// scratch memory, and keeps the look-back's counts within their 30 bits.
template <class Key, class Order>
class RadixSort {
public:
    RadixSort(Job &job, const SortRows &input, const SortRows &output, const Order &order,
              bool in_place)
        : job_(job), input_(input), output_(output), order_(order), in_place_(in_place) {
        const i64 length = input.keys.length;
        threads_ = tuning::block_threads(job, length, tuning::sort_items<Key>);
        const int capacity = threads_ * tuning::sort_items<Key>;
        tiles_per_row_ = divide_up(length, capacity);

        const i64 budget = tuning::state_budget(input.keys.count() * length * sizeof(Key));
        const i64 most_tiles = job.small_tiles ? tuning::small_sort_portion
                                               : smaller(budget / (radix * sizeof(u32)),
                                                         ((1 << payload_bits<u32>)-1) / capacity);
        stretch_ = smaller(tiles_per_row_, most_tiles);
        group_ = smaller(most_tiles / stretch_, smaller(input.keys.count(), tuning::sort_rows));

        starts_ = job.take_scratch<u64>(group_ * passes * radix);
        spare_starts_ = job.take_scratch<u64>(group_ * passes * radix);
        states_ = job.take_scratch<u32>((1 + group_ * stretch_) * radix);
        const i64 spare = passes > 1 || in_place ? group_ * length : 0;
        spare_keys_ = job.take_scratch<char>(spare * sizeof(Key));
        spare_values_ = job.take_scratch<char>(spare * input.values.size);
    }

    void run() const {
        if (job_.planning) return;
        for (i64 row = 0; row < input_.keys.count(); row += group_) {
            sort_group(row, smaller(group_, input_.keys.count() - row));
        }
    }

private:
    static constexpr int passes = sizeof(Key);
    const Job &job_;
    const SortRows &input_, &output_;
    const Order &order_;
    bool in_place_;
    int threads_;
    i64 tiles_per_row_;
    i64 stretch_; // tiles of one row in a launch
    i64 group_;   // rows in a launch
    u64 *starts_, *spare_starts_;
    u32 *states_; // the tile counter, then each tile's digits
    char *spare_keys_, *spare_values_;

    void find_starts(i64 first_row, i64 rows) const {
        const i64 length = input_.keys.length;
        const int items = tuning::histogram_items;
        const int threads = tuning::block_threads(job_, length, items, tuning::histogram_threads);
        const i64 room = tuning::grid_limit(job_, tuning::histogram_resident) / rows;
        // A block counts in 32 bits.
        const u32 parts = clamp(divide_up(length, threads * items), 1 + (length >> 31), room);
        const CounterShape shape = counter_shape(passes * radix, length / parts);
        job_.zero(starts_, rows * shape.count);
        SEAM_LAUNCH((count_digits_kernel<Key, Order>), rows * parts, threads, shape.bytes(),
                    job_.stream, input_.keys, first_row, order_, shape, parts, starts_);
        SEAM_LAUNCH(scan_digits_kernel, rows * passes, warp_size, 0, job_.stream, starts_);
    }

    void sort_digit(int digit, const SortRows &from, i64 first_row, i64 rows,
                    const SortRows &to) const {
        u64 *starts = starts_ + digit * radix, *next_starts = spare_starts_ + digit * radix;
        for (i64 tile = 0; tile < tiles_per_row_; tile += stretch_) {
            const u32 tiles = smaller(stretch_, tiles_per_row_ - tile);
            const Pass pass = {from.keys,      from.values,        first_row, to.keys.data,
                               to.values.data, digit * digit_bits, tile,      tiles,
                               starts,         next_starts,        states_,   states_ + radix};
            job_.zero(states_, (1 + rows * tiles) * radix);
            SEAM_LAUNCH((onesweep_kernel<Key, Order>), rows * tiles, threads_, 0, job_.stream, pass,
                        order_);
            std::swap(starts, next_starts);
        }
    }

    void sort_group(i64 first_row, i64 rows) const {
        const auto part_of = [&](const Lines &lines) {
            return dense_rows(lines, rows, lines.data + first_row * lines.length * lines.size);
        };
        const SortRows output = {part_of(output_.keys), part_of(output_.values)};
        const SortRows spare = {dense_rows(output_.keys, rows, spare_keys_),
                                dense_rows(output_.values, rows, spare_values_)};
        find_starts(first_row, rows);
        // Passes go to the spare copy and back. Only 1-byte keys have an odd number of them.
        const bool direct = passes == 1 && !in_place_;
        sort_digit(0, input_, first_row, rows, direct ? output : spare);
        for (int digit = 1; digit < passes; digit++) {
            sort_digit(digit, digit % 2 ? spare : output, 0, rows, digit % 2 ? output : spare);
        }
        if (passes == 1 && !direct) {
            copy(output.keys, spare.keys);
            if (output.values.size != 0) copy(output.values, spare.values);
        }
    }

    void copy(const Lines &to, const Lines &from) const {
        cudaMemcpyAsync(to.data, from.data, to.count() * to.length * to.size,
                        cudaMemcpyDeviceToDevice, job_.stream);
    }
};

int merge_capacity(const Job &job) {
    return job.small_tiles ? tuning::small_merge_tile : tuning::merge_tile;
}

} // namespace

void merge_sort(const Job &job, const SortRows &input, const SortRows &output,
                const Ranking &ranking) {
    if (job.planning) return;
    const int rows = clamp(merge_capacity(job) / input.keys.length, 1, input.keys.count());
    const int threads = tuning::block_threads(job, rows * input.keys.length, tuning::merge_items);
    SEAM_LAUNCH(merge_sort_kernel, divide_up(input.keys.count(), rows), threads, 0, job.stream,
                input, output, ranking.order<u64>(), rows);
}

void sort_rows(Job &job, const SortRows &input, const SortRows &output, const Ranking &ranking,
               bool in_place) {
    if (input.keys.length <= merge_capacity(job)) return merge_sort(job, input, output, ranking);
    const auto radix_sort = [&](auto key, const auto &order) {
        using Order = std::decay_t<decltype(order)>;
        RadixSort<decltype(key), Order>(job, input, output, order, in_place).run();
    };
    if (input.keys.size == 8) return radix_sort(u64{}, ranking.order<u64>());
    const KeyOrder<u32> order = ranking.order<u32>();
    if (input.keys.size == 1) return radix_sort(u8{}, IntegerOrder(order));
    if (input.keys.size == 2) return radix_sort(u16{}, order);
    if (!seam_is_integer(ranking.type)) return radix_sort(u32{}, order);
    radix_sort(u32{}, IntegerOrder(order));
}

void run_sort(Job &job) {
    const seam_call &call = job.call;
    if (seam_element_count(&call.inputs[0]) == 0) return;
    const Ranking ranking = {seam_type_of(&call.inputs[0]), seam_int(&call, "descending") != 0,
                             seam_is(&call, "nan", "greatest"), seam_is(&call, "zeros", "equal")};
    sort_rows(job, rows_of(job, call.inputs), rows_of(job, call.outputs), ranking,
              !seam_is(&call, "in_place", "none"));
}

} // namespace impl
