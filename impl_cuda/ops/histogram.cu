// histogram: counts the samples of each batch in even bins.
//
// A block counts in shared memory (blocks/counters.cuh) and adds to the output once per bin at its
// end, for up to 12,288 bins. Few blocks loop over the input with 16-byte loads, so that this merge
// is rare. Bytes are counted by value and binned only in the merge; other types are binned
// with one multiplication, and an exact test near an edge where integers need it. More bins than
// that, and batches too small to repay a block, count straight into the output, where they seldom
// collide.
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

template <class T, class Real = float>
struct FloatSampler {
    static constexpr int resident = tuning::histogram_resident;
    EvenBins<Real> bins;

    DEVICE int bin_of(int counter) const { return counter; }
    DEVICE void count(const char *data, const Layout &samples, Worker worker,
                      const Counters &counters) const {
        sweep_dense(reinterpret_cast<const T *>(data), samples.count, worker, [&](T sample, i64) {
            const Real x = static_cast<Real>(sample);
            if (bins.counts(x)) counters.add(bins.nearest_bin(x));
        });
    }
};

// For integers that no multiplication bins exactly. T is unsigned, whatever they are.
template <class T>
struct ExactSampler {
    static constexpr int resident = tuning::histogram_any_resident;
    AnyBins bins;

    DEVICE int bin_of(int counter) const { return counter; }
    DEVICE void count(const char *data, const Layout &samples, Worker worker,
                      const Counters &counters) const {
        sweep_dense<1>(reinterpret_cast<const T *>(data), samples.count, worker, [&](T bits, i64) {
            const int bin = bins.exact_bin(bits);
            if (bin != no_bin) counters.add(bin);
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
    const tuning::Grid grid = tuning::sweep_grid(job, batches.starts.count * batches.samples.count);
    SEAM_LAUNCH(histogram_direct_kernel, grid.blocks, grid.threads, 0, job.stream, batches, bins);
}

void launch_in_float(const Job &job, const Batches &batches, const BinRule &rule, seam_type type) {
    const auto as = [&](auto sample) {
        launch(job, batches, FloatSampler<decltype(sample)>{EvenBins<float>(rule)}, rule.bins);
    };
    switch (type) {
    case SEAM_F16: return as(F16{});
    case SEAM_BF16: return as(BF16{});
    case SEAM_I16: return as(int16_t{});
    case SEAM_U16: return as(u16{});
    case SEAM_I32: return as(int32_t{});
    case SEAM_U32: return as(u32{});
    case SEAM_I64: return as(i64{});
    case SEAM_U64: return as(u64{});
    default: return as(float{});
    }
}

void launch_exact(const Job &job, const Batches &batches, const AnyBins &bins) {
    switch (bins.format.size) {
    case 2: return launch(job, batches, ExactSampler<u16>{bins}, batches.bins);
    case 4: return launch(job, batches, ExactSampler<u32>{bins}, batches.bins);
    default: return launch(job, batches, ExactSampler<u64>{bins}, batches.bins);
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
    if (dense && type == SEAM_F64) {
        return launch(job, batches, FloatSampler<double, double>{EvenBins<double>(rule)},
                      rule.bins);
    }
    if (dense && float_is_enough && rule.fits_float()) {
        return launch_in_float(job, batches, rule, type);
    }
    if (dense && seam_is_integer(type)) return launch_exact(job, batches, bins);
    launch(job, batches, AnySampler{bins}, rule.bins);
}

} // namespace impl
