// top_k: the k greatest or least elements of each line, and their indices.
//
// Long lines get a radix select (top_k_select.cuh). It finds the score of the k-th element digit by
// digit, and stops as soon as a digit decides. One more pass collects the winners in the order of
// their indices, and only they are sorted. A line is shared among blocks if there are few.
//
// Short lines never leave the chip: a few lanes hold one in registers and pick its best element k
// times, or for a large k it is sorted in shared memory. k = 1 is arg_reduce.
// All of these prefer the lower index, which is also right for `ties=any`.
#include "arg_reduce.cuh"
#include "sort.cuh"
#include "top_k_select.cuh"
#include "transpose.cuh"

namespace impl {
namespace {

// `lanes` neighbouring lanes, a power of two, share each line.
template <class Key, class Word = WordFor<Key>>
__global__ void __launch_bounds__(tuning::threads)
    pick_best_kernel(const __grid_constant__ Lines keys, const KeyOrder<Word> order, int lanes,
                     const __grid_constant__ SortRows output) {
    constexpr int items = tuning::top_k_items;
    const i64 wanted_line = (i64{blockIdx.x} * blockDim.x + threadIdx.x) / lanes;
    const i64 line = smaller(wanted_line, keys.count() - 1);
    const int rank = threadIdx.x & (lanes - 1);
    const char *start = keys.start(line);
    const auto key = [&](i64 i) { return *reinterpret_cast<const Key *>(start + i * keys.stride); };
    Word scores[items];
    u32 remaining = 0;
#pragma unroll
    for (int i = 0; i < items; i++) {
        scores[i] = ~order(key(smaller(i * lanes + rank, keys.length - 1)));
        remaining |= u32{i * lanes + rank < keys.length} << i;
    }

    const Best<Word, u32> better;
    char *values = output.keys.start(line), *indices = output.values.start(line);
#pragma unroll 1
    for (int place = 0; place < output.keys.length; place++) {
        auto best = better.identity();
#pragma unroll
        for (int i = 0; i < items; i++) {
            if (remaining >> i & 1) best = better(best, {scores[i], u32(i * lanes + rank)});
        }
        best = warp_all_reduce(best, better, lanes);
        if ((best.payload & (lanes - 1)) != static_cast<u32>(rank)) continue;
        remaining &= ~(1u << (best.payload >> (__ffs(lanes) - 1)));
        if (line != wanted_line) continue;
        *reinterpret_cast<Key *>(values + place * output.keys.stride) = key(best.payload);
        *reinterpret_cast<i64 *>(indices + place * output.values.stride) = best.payload;
    }
}

void pick_best(const Job &job, const Lines &keys, const SortRows &output, const Ranking &ranking) {
    if (job.planning) return;
    const int lanes = power_of_two_for(divide_up(keys.length, tuning::top_k_items), warp_size);
    const int threads = tuning::block_threads(job, keys.count() * lanes, 1);
    with_unsigned(keys.size, [&](auto type) {
        using Key = decltype(type);
        SEAM_LAUNCH(pick_best_kernel<Key>, divide_up(keys.count() * lanes, threads), threads, 0,
                    job.stream, keys, ranking.order<WordFor<Key>>(), lanes, output);
    });
}

template <class Key>
CutSearch find_cuts(Job &job, const Lines &keys, i64 k, const Ranking &ranking) {
    const i64 lines = keys.count();
    const int items = job.small_tiles ? tuning::reduce_items : tuning::histogram_items;
    const int threads = tuning::block_threads(job, keys.length, items, tuning::histogram_threads);
    const i64 room = tuning::grid_limit(job, tuning::top_k_resident) / lines;
    // A block counts in 32 bits.
    const u32 parts = clamp(divide_up(keys.length, threads * items), 1 + (keys.length >> 31), room);
    const i64 split_lines = parts > 1 ? lines : 0;
    const int launches = parts > 1 ? sizeof(Key) : 1;
    CutSearch search = {keys,
                        k,
                        parts,
                        job.take_scratch<Cut>(lines),
                        job.take_zeroed_scratch<u64>(launches * split_lines * radix),
                        job.take_zeroed_scratch<u32>(launches * split_lines)};
    if (job.planning) return search;

    // The counters are cleared and summed for each digit, and few keys count past the first.
    const CounterShape shape = counter_shape(radix, keys.length / parts / sizeof(Key));
    for (int launch = 0; launch < launches; launch++) {
        const int shift = 8 * sizeof(Key) - (launch + 1) * digit_bits;
        SEAM_LAUNCH(find_cut_kernel<Key>, lines * parts, threads, shape.bytes(), job.stream, search,
                    ranking.order<WordFor<Key>>(), shape, shift);
        search.totals += split_lines * radix;
        search.arrivals += split_lines;
    }
    return search;
}

template <class Key>
void select_winners(Job &job, const Lines &keys, const SortRows &winners, const Ranking &ranking) {
    constexpr int items = tuning::select_items<Key>;
    const CutSearch search = find_cuts<Key>(job, keys, winners.keys.length, ranking);
    const int threads = tuning::block_threads(job, keys.length, items);
    const i64 tiles_per_line = divide_up(keys.length, threads * items);
    const i64 tiles = keys.count() * tiles_per_line;
    const auto chain = make_chain<CutCounts>(job, tiles_per_line > 1 ? tiles : 1);
    if (job.planning) return;
    SEAM_LAUNCH(collect_winners_kernel<Key>, tiles, threads, threads * items * sizeof(Key),
                job.stream, search, ranking.order<WordFor<Key>>(), chain,
                static_cast<u32>(tiles_per_line), reinterpret_cast<Key *>(winners.keys.data),
                reinterpret_cast<i64 *>(winners.values.data));
}

// Lines like these that are dense, in scratch memory.
Lines scratch_lines(Job &job, const Lines &like) {
    char *data = job.take_scratch<char>(like.count() * like.length * like.size);
    return dense_lines(data, like.count(), like.length, like.size);
}

// Every pass reads whole lines, so lines that are not contiguous are turned round once, and their
// winners are turned back.
void radix_select(Job &job, int axis, Lines keys, const SortRows &output, const Ranking &ranking) {
    const int last = job.call.inputs[0].ndim - 1;
    if (!keys.is_contiguous()) {
        keys = scratch_lines(job, keys);
        copy_to_dense(job, view_of(job, job.call.inputs[0]).with_axis_moved(axis, last), keys.data);
    }
    const bool direct = output.keys.is_contiguous();
    const SortRows winners =
        direct ? output
               : SortRows{scratch_lines(job, output.keys), scratch_lines(job, output.values)};
    with_unsigned(keys.size,
                  [&](auto type) { select_winners<decltype(type)>(job, keys, winners, ranking); });
    if (seam_int(&job.call, "sorted") != 0) sort_rows(job, winners, winners, ranking, true);
    if (direct) return;

    const auto turn_back = [&](const Lines &lines, const DLTensor &tensor) {
        const View turned = view_of(job, tensor).with_axis_moved(axis, last);
        copy_to_dense(job, turned.dense_at(lines.data, lines.size).with_axis_moved(last, axis),
                      job.data(tensor));
    };
    turn_back(winners.keys, job.call.outputs[0]);
    turn_back(winners.values, job.call.outputs[1]);
}

} // namespace

void run_top_k(Job &job) {
    const seam_call &call = job.call;
    if (seam_element_count(&call.outputs[0]) == 0) return;
    const int axis = static_cast<int>(seam_int(&call, "axis"));
    const Lines keys = lines_of(job, call.inputs[0], axis);
    const SortRows output = {lines_of(job, call.outputs[0], axis),
                             lines_of(job, call.outputs[1], axis)};
    const bool greatest = seam_is(&call, "combine", "max");
    const Ranking ranking = {seam_type_of(&call.inputs[0]), greatest, true, true};

    const i64 k = output.keys.length;
    if (k == 1) return choose_extreme(job, keys, !greatest, greatest);
    if (keys.length > (job.small_tiles ? tuning::small_merge_tile : tuning::top_k_short_line)) {
        return radix_select(job, axis, keys, output, ranking);
    }
    k <= tuning::top_k_picks ? pick_best(job, keys, output, ranking)
                             : merge_sort(job, {keys, {}}, output, ranking);
}

} // namespace impl
