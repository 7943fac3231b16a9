// hash: the reference's structural hash, bit for bit.
//
// That hash is a wrapping sum of one term per 8 bytes (seam/hash.h), so it is a reduction like any
// other. A term costs three 32-bit multiplications, little enough to hide behind 16-byte loads.
#include "../blocks/format.cuh"
#include "../blocks/reduce.cuh"

#include <seam/hash.h>

namespace impl {
namespace {

template <class Part>
struct Hasher : Plus<u64> {
    static constexpr int per_word = 8 / sizeof(Part);
    const char *data;
    Layout layout;
    Format<u64> format;
    i64 packed_words; // that lie aligned in memory; the rest are gathered part by part
    u64 header;
    u64 *result;

    DEVICE Part canonical(Part bits) const {
        const Part magnitude = bits & static_cast<Part>(format.magnitude);
        if (magnitude > static_cast<Part>(format.infinity)) return static_cast<Part>(format.all);
        return magnitude == 0 ? 0 : bits;
    }

    DEVICE u64 gather(i64 index) const {
        u64 word = 0;
#pragma unroll 1
        for (int k = 0; k < per_word && index * per_word + k < layout.count; k++) {
            const char *address = data + layout.offset(index * per_word + k);
            word |= u64{canonical(*reinterpret_cast<const Part *>(address))}
                    << 8 * sizeof(Part) * k;
        }
        return word;
    }

    DEVICE u64 fold(i64, Worker worker) const {
        u64 sum = 0;
        sweep_dense(reinterpret_cast<const u64 *>(data), packed_words, worker,
                    [&](u64 word, i64 i) {
                        auto parts = bit_cast<Pack<Part, per_word>>(word);
#pragma unroll
                        for (int k = 0; k < per_word; k++) parts.item[k] = canonical(parts.item[k]);
                        sum += seam_hash_term(i, bit_cast<u64>(parts));
                    });
#pragma unroll 1
        for (i64 i = packed_words + worker.index; i * per_word < layout.count; i += worker.count) {
            sum += seam_hash_term(i, gather(i));
        }
        return sum;
    }

    DEVICE void finish(i64, u64 sum) const { *result = seam_hash_finish(header, sum); }
};

template <class Part>
void launch(Job &job, const DLTensor &tensor, u64 *result) {
    const char *data = job.data(tensor);
    const Layout layout = layout_of_parts(tensor);
    const Format<u64> format = format_of<u64>(part_type(tensor));
    const i64 bytes = layout.count * format.size;
    const bool is_packed = seam_is_dense(&tensor) && reinterpret_cast<uintptr_t>(data) % 8 == 0;
    const Hasher<Part> hasher = {
        {}, data, layout, format, is_packed ? bytes / 8 : 0, seam_hash_header(&tensor), result};
    reduce_lines(job, hasher, reduce_shape(job, 1, divide_up(bytes, 8)));
}

} // namespace

void run_hash(Job &job) {
    for (int i = 0; i < job.call.input_count; i++) {
        const DLTensor &tensor = job.call.inputs[i];
        u64 *result = job.planning ? nullptr : job.data<u64>(job.call.outputs[0]) + i;
        switch (seam_type_size(part_type(tensor))) {
        case 1: launch<u8>(job, tensor, result); break;
        case 2: launch<u16>(job, tensor, result); break;
        case 4: launch<u32>(job, tensor, result); break;
        default: launch<u64>(job, tensor, result);
        }
    }
}

} // namespace impl
