// histogram: counts the samples of each batch in even bins.
//
// A block counts in shared memory (blocks/counters.cuh) and adds to the output once per bin at its
// end, for up to 12,288 bins. Few blocks loop over the input with 16-byte loads, so that this merge
// is rare. Bytes are counted by value and binned only in the merge; other common types are binned
// with one multiplication in f32. More bins than that, and batches too small to repay a block,
// count straight into the output, where they seldom collide.
#include "../blocks/counters.cuh"
#include "../blocks/layout.cuh"
#include "../blocks/load.cuh"
#include "histogram_bins.cuh"

namespace impl {
namespace {

struct Batches {
    const char *data;
    Layout starts, samples;
    int bins;
    u32 *output;
};

// A Sampler's `count` adds a worker's share of one batch to the counters, and its `bin_of` says
// which bin a counter stands for.
struct ByteSampler {
    static constexpr int resident = tuning::histogram_resident;
    AnyBins bins;

    DEVICE int bin_of(int counter) const { return bins(counter); }
    DEVICE void count(const char *data, const Layout &samples, Worker worker,
                      const Counters &counters) const {
        sweep_dense(reinterpret_cast<const u8 *>(data), samples.count, worker,
                    [&](u8 byte, i64) { counters.add(byte); });
    }
};

struct F16 {
    u16 bits;
    DEVICE explicit operator float() const { return f16_value(bits); }
};

struct BF16 {
    u16 bits;
    DEVICE explicit operator float() const { return bf16_value(bits); }
};

template <class T>
struct FloatSampler {
    static constexpr int resident = tuning::histogram_resident;
    EvenBins<float> bins;

    DEVICE int bin_of(int counter) const { return counter; }
    DEVICE void count(const char *data, const Layout &samples, Worker worker,
                      const Counters &counters) const {
        sweep_dense(reinterpret_cast<const T *>(data), samples.count, worker, [&](T sample, i64) {
            const float x = static_cast<float>(sample);
            if (bins.counts(x)) counters.add(bins.nearest_bin(x));
        });
    }
};

struct AnySampler {
    static constexpr int resident = tuning::histogram_any_resident;
    AnyBins bins;

    DEVICE int bin_of(int counter) const { return counter; }
    DEVICE void count(const char *data, const Layout &samples, Worker worker,
                      const Counters &counters) const {
        sweep(
            samples.count, worker,
            [&](i64 i) { return bins.format.read(data + samples.offset(i)); },
            [&](u64 bits, i64) {
                const int bin = bins(bits);
                if (bin != no_bin) counters.add(bin);
            });
    }
};

// `parts` blocks share each batch.
template <class Sampler>
__global__ void LAUNCH_BOUNDS(tuning::histogram_threads, Sampler::resident)
    histogram_kernel(const Batches batches, const Sampler sampler, const CounterShape shape,
                     u32 parts) {
    SEAM_DYNAMIC_SHARED(u32, storage);
    const Counters counters(storage, shape);
    const i64 batch = blockIdx.x / parts;
    sampler.count(batches.data + batches.starts.offset(batch), batches.samples,
                  worker_in(blockIdx.x % parts, parts), counters);
    counters.collect([&](int counter, u32 total) {
        const int bin = sampler.bin_of(counter);
        if (bin != no_bin) atomicAdd(batches.output + batch * batches.bins + bin, total);
    });
}

__global__ void __launch_bounds__(tuning::threads)
    histogram_direct_kernel(const Batches batches, const AnyBins bins) {
    const Worker worker = worker_in(blockIdx.x, gridDim.x);
    const i64 count = batches.starts.count * batches.samples.count;
#pragma unroll 1
    for (i64 i = worker.index; i < count; i += worker.count) {
        const i64 batch = i / batches.samples.count, sample = i % batches.samples.count;
        const i64 offset = batches.starts.offset(batch) + batches.samples.offset(sample);
        const int bin = bins(bins.format.read(batches.data + offset));
        if (bin != no_bin) atomicAdd(batches.output + batch * batches.bins + bin, 1u);
    }
}

template <class Sampler>
void launch(const Job &job, const Batches &batches, const Sampler &sampler, int counter_count) {
    const i64 samples = batches.samples.count;
    const int items = job.small_tiles ? tuning::sweep_loads : tuning::histogram_items;
    const int threads = tuning::block_threads(job, samples, items, tuning::histogram_threads);
    const i64 room = tuning::grid_limit(job, Sampler::resident) / batches.starts.count;
    const u32 parts = clamp(divide_up(samples, threads * items), 1, room);
    const CounterShape shape = counter_shape(counter_count, samples / parts);
    SEAM_LAUNCH(histogram_kernel<Sampler>, batches.starts.count * parts, threads, shape.bytes(),
                job.stream, batches, sampler, shape, parts);
}

void launch_direct(const Job &job, const Batches &batches, const AnyBins &bins) {
    const i64 count = batches.starts.count * batches.samples.count;
    const int threads = tuning::block_threads(job, count, tuning::reduce_items);
    const i64 blocks = smaller(divide_up(count, threads * tuning::reduce_items),
                               tuning::grid_limit(job, tuning::reduce_blocks));
    SEAM_LAUNCH(histogram_direct_kernel, blocks, threads, 0, job.stream, batches, bins);
}

// Returns whether the type has a sampler that bins in f32.
bool launch_in_float(const Job &job, const Batches &batches, const BinRule &rule, seam_type type) {
    const EvenBins<float> bins(rule);
    const auto as = [&](auto sample) {
        launch(job, batches, FloatSampler<decltype(sample)>{bins}, rule.bins);
        return true;
    };
    switch (type) {
    case SEAM_F16: return as(F16{});
    case SEAM_BF16: return as(BF16{});
    case SEAM_F32: return as(float{});
    case SEAM_U16: return as(u16{});
    case SEAM_I32: return as(int32_t{});
    default: return false;
    }
}

} // namespace

void run_histogram(Job &job) {
    if (seam_int(&job.call, "bins") > max_bins) {
        job.declined = "more than 2^29 bins";
        return;
    }
    const DLTensor &input = job.call.inputs[0], &output = job.call.outputs[0];
    if (job.planning || seam_element_count(&output) == 0) return;
    const BinRule rule(job.call);
    const int split = input.ndim > 2 ? input.ndim - 2 : 0;
    const Batches batches = {job.data(input), layout_of(input, 0, split),
                             layout_of(input, split, input.ndim), rule.bins, job.data<u32>(output)};
    job.zero(batches.output, seam_element_count(&output));
    if (batches.samples.count == 0) return;

    const seam_type type = seam_type_of(&input);
    const AnyBins bins(rule, type);
    const bool dense = batches.samples.is_dense(element_size(input));
    const bool tiny = batches.samples.count < tuning::histogram_min_samples;
    if (!tiny && dense && element_size(input) == 1) {
        return launch(job, batches, ByteSampler{bins}, 256);
    }
    if (tiny || rule.bins > tuning::shared_counter_limit) return launch_direct(job, batches, bins);

    const bool float_is_enough = !seam_is_integer(type) || rule.is_exact_on_integers(24) ||
                                 seam_is(&job.call, "precision", "f32");
    if (dense && float_is_enough && rule.fits_float() &&
        launch_in_float(job, batches, rule, type)) {
        return;
    }
    launch(job, batches, AnySampler{bins}, rule.bins);
}

} // namespace impl
