// equal: whether two tensors have the same type, shape and elements.
//
// Elements with the same bits are always equal, so dense tensors of any type are compared 16 bytes
// at a time. Only a vector whose bits differ is looked at element by element, for NaNs, signed
// zeros and the tolerance.
#include "../blocks/format.cuh"
#include "../blocks/reduce.cuh"

namespace impl {
namespace {

// Counts the threads that found a difference.
template <bool Dense>
struct Differences : Plus<u32> {
    const char *a, *b;
    Layout a_layout, b_layout;
    Format<u64> format;
    double tolerance;
    u8 *result;

    DEVICE bool differ(u64 x, u64 y) const {
        if (x == y || !format.is_floating()) return x != y;
        if (format.is_nan(x) && format.is_nan(y)) return false;
        const double distance = fabs(format.real<double>(x) - format.real<double>(y));
        return !(distance == 0 || distance < tolerance);
    }

    DEVICE bool bytes_differ(i64 first, i64 end) const {
#pragma unroll 1
        for (i64 at = first; at < end; at += format.size) {
            if (differ(format.read(a + at), format.read(b + at))) return true;
        }
        return false;
    }

    DEVICE bool vectors_differ(Worker worker) const {
        const i64 bytes = a_layout.count * format.size;
        const i64 vectors = bytes / vector_bytes;
        bool found = worker.index == 0 && bytes_differ(vectors * vector_bytes, bytes);
        const auto changed_bits = [&](i64 i) {
            const uint4 x = reinterpret_cast<const uint4 *>(a)[i];
            const uint4 y = reinterpret_cast<const uint4 *>(b)[i];
            return (x.x ^ y.x) | (x.y ^ y.y) | (x.z ^ y.z) | (x.w ^ y.w);
        };
        sweep(vectors, worker, changed_bits, [&](u32 changed, i64 i) {
            if (changed != 0 && !found) {
                found = bytes_differ(i * vector_bytes, (i + 1) * vector_bytes);
            }
        });
        return found;
    }

    DEVICE bool elements_differ(Worker worker) const {
        using Pair = Pack<u64, 2>;
        bool found = false;
        const auto fetch = [&](i64 i) {
            return Pair{{format.read(a + a_layout.offset(i)), format.read(b + b_layout.offset(i))}};
        };
        sweep(a_layout.count, worker, fetch,
              [&](Pair pair, i64) { found = found || differ(pair.item[0], pair.item[1]); });
        return found;
    }

    DEVICE u32 fold(i64, Worker worker) const {
        return Dense ? vectors_differ(worker) : elements_differ(worker);
    }

    DEVICE void finish(i64, u32 differences) const { *result = differences == 0; }
};

template <bool Dense>
void launch(Job &job, const DLTensor &a, const DLTensor &b) {
    const Differences<Dense> differences = {{},
                                            job.data(a),
                                            job.data(b),
                                            layout_of_parts(a),
                                            layout_of_parts(b),
                                            format_of<u64>(part_type(a)),
                                            seam_real(&job.call, "atol"),
                                            job.data<u8>(job.call.outputs[0])};
    reduce_lines(job, differences, reduce_shape(job, 1, differences.a_layout.count));
}

bool suits_vectors(const DLTensor &tensor) {
    return seam_is_dense(&tensor) && tensor.byte_offset % vector_bytes == 0;
}

} // namespace

void run_equal(Job &job) {
    const DLTensor &a = job.call.inputs[0], &b = job.call.inputs[1];
    if (!seam_same_type_and_shape(&a, &b)) {
        if (!job.planning) job.zero(job.data<u8>(job.call.outputs[0]), 1);
    } else if (suits_vectors(a) && suits_vectors(b)) {
        launch<true>(job, a, b);
    } else {
        launch<false>(job, a, b);
    }
}

} // namespace impl
