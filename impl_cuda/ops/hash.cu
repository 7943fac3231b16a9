// hash: the reference's structural hash, bit for bit.
//
// That hash is a wrapping sum of one term per element (seam/hash.h), so it is a reduction like any
// other. A term costs three 32-bit multiplications, little enough to hide behind 16-byte loads.
#include "../blocks/format.cuh"
#include "../blocks/reduce.cuh"

#include <seam/hash.h>

namespace impl {
namespace {

template <class Word, bool Dense>
struct Hasher : Plus<u64> {
    const char *data;
    Layout layout;
    Format<Word> format;
    u64 header;
    u64 *result;

    DEVICE u64 fold(i64, Worker worker) const {
        u64 sum = 0;
        const auto take = [&](Word bits, i64 i) {
            const Word word = format.is_nan(bits) ? format.all : format.is_zero(bits) ? 0 : bits;
            sum += seam_hash_term(i, word);
        };
        if constexpr (Dense) {
            sweep_dense(reinterpret_cast<const Word *>(data), layout.count, worker, take);
        } else {
            const auto fetch = [&](i64 i) { return format.read(data + layout.offset(i)); };
            sweep(layout.count, worker, fetch, take);
        }
        return sum;
    }

    DEVICE void finish(i64, u64 sum) const { *result = seam_hash_finish(header, sum); }
};

template <class Word, bool Dense>
void launch(Job &job, const DLTensor &tensor, u64 *result) {
    const Hasher<Word, Dense> hasher = {{},
                                        job.data(tensor),
                                        layout_of_parts(tensor),
                                        format_of<Word>(part_type(tensor)),
                                        seam_hash_header(&tensor),
                                        result};
    reduce_lines(job, hasher, reduce_shape(job, 1, hasher.layout.count));
}

} // namespace

void run_hash(Job &job) {
    for (int i = 0; i < job.call.input_count; i++) {
        const DLTensor &tensor = job.call.inputs[i];
        u64 *result = job.planning ? nullptr : job.data<u64>(job.call.outputs[0]) + i;
        if (seam_is_dense(&tensor) && seam_type_size(part_type(tensor)) == 4) {
            launch<u32, true>(job, tensor, result);
        } else {
            launch<u64, false>(job, tensor, result);
        }
    }
}

} // namespace impl
