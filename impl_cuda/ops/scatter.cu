// scatter: a copy of the values, in which updates replace or join the cells that the indices pick.
//
// Threads follow the updates, so that their loads coalesce. `set` is a relaxed store, of up to 16
// bytes where an index picks a contiguous slice. The other operators are the hardware's atomics,
// and a thread first joins its successive updates of one cell, so that indices that all collide
// cost an atomic for each thread and not for each update. Types of 1 and 2 bytes have no such
// atomics, and half types must be rounded only once, so those are combined in a 32-bit copy.
#include "../blocks/atomics.cuh"
#include "../blocks/indexing.cuh"
#include "../blocks/narrow.cuh"
#include "transpose.cuh"

namespace impl {
namespace {

struct Updates {
    JointLayout<3> layout; // of the cells, the updates and the indices
    char *cells;
    const char *values, *indices;
    i64 stride;
    int index_size;

    // Calls visit(cell, read(update's address), update's number) for this thread's share.
    template <class Read, class Visit>
    DEVICE void for_each(Read read, Visit visit) const {
        struct Fetched {
            i64 offset;
            u64 index;
            decltype(read(values)) value;
        };
        sweep(
            layout.count, worker_in(blockIdx.x, gridDim.x),
            [&](i64 i) {
                const auto at = layout.offsets(i);
                return Fetched{at.item[0], read_integer(indices + at.item[2], index_size),
                               read(values + at.item[1])};
            },
            [&](const Fetched &update, i64 i) {
                visit(cells + update.offset + update.index * stride, update.value, i);
            });
    }
};

// The call's updates, aimed at dense cells of `size` bytes.
Updates updates_of(const Job &job, char *cells, int size) {
    const DLTensor *inputs = job.call.inputs;
    const Indexing picks(job, view_of(job, inputs[0]).dense_at(cells, size), inputs[2]);
    const View values = view_of(job, inputs[2]);
    return {JointLayout<3>({picks.cells, values, picks.indices}),
            cells,
            values.data,
            picks.indices.data,
            picks.stride,
            picks.indices.size};
}

template <class Unit>
__global__ void __launch_bounds__(tuning::threads)
    set_kernel(const __grid_constant__ Updates updates) {
    updates.for_each(
        [](const char *address) { return *reinterpret_cast<const Unit *>(address); },
        [](char *cell, Unit value, i64) { store_relaxed(reinterpret_cast<Unit *>(cell), value); });
}

// No store of 16 bytes is sure to win whole, so updates of c128 first compete with their numbers.
enum class Round { claim, check, store };

__global__ void __launch_bounds__(tuning::threads)
    set_wide_kernel(const __grid_constant__ Updates updates, Round round, bool *won) {
    updates.for_each([](const char *address) { return reinterpret_cast<const uint4 *>(address); },
                     [&](char *cell, const uint4 *value, u64 number) {
                         u64 *claim = reinterpret_cast<u64 *>(cell);
                         if (round == Round::claim) {
                             store_relaxed(claim, number);
                         } else if (round == Round::check) {
                             won[number] = *claim == number;
                         } else if (won[number]) {
                             *reinterpret_cast<uint4 *>(cell) = *value;
                         }
                     });
}

void set_cells(Job &job, char *output, int size) {
    const i64 count = seam_element_count(&job.call.inputs[2]);
    bool *won = job.take_scratch<bool>(size == vector_bytes ? count : 0);
    if (job.planning) return;
    Updates updates = updates_of(job, output, size);
    if (size == vector_bytes) {
        const tuning::Grid grid = tuning::sweep_grid(job, count);
        for (const Round round : {Round::claim, Round::check, Round::store}) {
            SEAM_LAUNCH(set_wide_kernel, grid.blocks, grid.threads, 0, job.stream, updates, round,
                        won);
        }
        return;
    }
    const i64 offsets = address_bits(output) | address_bits(updates.values) | updates.stride;
    with_unit(updates.layout.widen(size, 2, offsets), [&](auto unit) {
        const tuning::Grid grid = tuning::sweep_grid(job, updates.layout.count);
        SEAM_LAUNCH(set_kernel<decltype(unit)>, grid.blocks, grid.threads, 0, job.stream, updates);
    });
}

// The bits of an element's value as a number of 4 or 8 bytes.
template <class Word>
DEVICE Word widened(const Format<Word> &format, Word bits) {
    if constexpr (sizeof(Word) == 4) {
        if (format.is_floating()) return bit_cast<u32>(format.template real<float>(bits));
    }
    return format.sign_extended(bits);
}

template <class Word, class Updater>
__global__ void __launch_bounds__(tuning::threads)
    combine_kernel(const __grid_constant__ Updates updates, const Format<Word> format,
                   const Updater updater) {
    Word *pending_cell = nullptr;
    Word pending = 0;
    updates.for_each([&](const char *address) { return format.read(address); },
                     [&](char *address, Word bits, i64) {
                         Word *cell = reinterpret_cast<Word *>(address);
                         Word update = widened(format, bits);
                         if (cell == pending_cell) {
                             update = updater(pending, update);
                         } else if (pending_cell != nullptr) {
                             updater.apply(pending_cell, pending);
                         }
                         pending_cell = cell;
                         pending = update;
                     });
    if (pending_cell != nullptr) updater.apply(pending_cell, pending);
}

template <class Word>
void combine_cells(const Job &job, char *cells, seam_type type) {
    if (job.planning) return;
    const Updates updates = updates_of(job, cells, sizeof(Word));
    const tuning::Grid grid = tuning::sweep_grid(job, updates.layout.count);
    const auto combine = [&](auto updater) {
        SEAM_LAUNCH((combine_kernel<Word, decltype(updater)>), grid.blocks, grid.threads, 0,
                    job.stream, updates, format_of<Word>(type), updater);
    };
    if (!seam_is(&job.call, "combine", "sum")) {
        const bool least = seam_is(&job.call, "combine", "min");
        return combine(KeepExtreme<Word>(format_of<Word>(seam_accumulator(type)), least));
    }
    if (seam_is_integer(type)) return combine(AddIntegers<Word>{});
    combine(std::conditional_t<sizeof(Word) == 4, AddFloats, AddDoubles>{});
}

__global__ void __launch_bounds__(tuning::threads)
    widen_kernel(const char *values, const __grid_constant__ Layout layout,
                 const Format<u32> format, u32 *cells) {
    sweep(
        layout.count, worker_in(blockIdx.x, gridDim.x),
        [&](i64 i) { return format.read(values + layout.offset(i)); },
        [&](u32 bits, i64 i) { cells[i] = widened(format, bits); });
}

__global__ void __launch_bounds__(tuning::threads)
    narrow_kernel(const u32 *cells, i64 count, const Format<u32> format, char *output) {
    sweep(
        count, worker_in(blockIdx.x, gridDim.x), [&](i64 i) { return cells[i]; },
        [&](u32 bits, i64 i) {
            if (format.type == SEAM_F16) bits = narrowed<F16>(bit_cast<float>(bits)).bits;
            if (format.type == SEAM_BF16) bits = narrowed<BF16>(bit_cast<float>(bits)).bits;
            write_bits(output + i * format.size, format.size, bits);
        });
}

void combine_in_wide_copy(Job &job, const DLTensor &values, char *output) {
    const Layout layout = layout_of(values, 0, values.ndim);
    u32 *cells = job.take_scratch<u32>(layout.count);
    if (job.planning) return;
    const Format<u32> format = format_of<u32>(seam_type_of(&values));
    const tuning::Grid grid = tuning::sweep_grid(job, layout.count);
    SEAM_LAUNCH(widen_kernel, grid.blocks, grid.threads, 0, job.stream, job.data(values), layout,
                format, cells);
    combine_cells<u32>(job, reinterpret_cast<char *>(cells), format.type);
    SEAM_LAUNCH(narrow_kernel, grid.blocks, grid.threads, 0, job.stream, cells, layout.count,
                format, output);
}

} // namespace

void run_scatter(Job &job) {
    const DLTensor &values = job.call.inputs[0];
    char *output = job.data(job.call.outputs[0]);
    const int size = element_size(values);
    const bool has_updates = seam_element_count(&job.call.inputs[2]) > 0;
    const bool sets = seam_is(&job.call, "combine", "set");
    if (has_updates && !sets && size < 4) return combine_in_wide_copy(job, values, output);

    if (!seam_is(&job.call, "in_place", "values")) copy_to_dense(job, view_of(job, values), output);
    if (!has_updates) return;
    if (sets) return set_cells(job, output, size);
    size == 8 ? combine_cells<u64>(job, output, seam_type_of(&values))
              : combine_cells<u32>(job, output, seam_type_of(&values));
}

} // namespace impl
