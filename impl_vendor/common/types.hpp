// From a tensor's type at run time to a C++ type.
#pragma once

#include <seam/fold.h>

#include <cstdint>
#include <limits>
#include <type_traits>

#ifdef __CUDACC__
#include <cuda_fp16.h>
#define ADAPTER_ANYWHERE __host__ __device__
#else
#define ADAPTER_ANYWHERE
#endif

namespace adapter {

template <class T>
inline constexpr seam_type type_code = SEAM_TYPE_COUNT;
template <>
inline constexpr seam_type type_code<int8_t> = SEAM_I8;
template <>
inline constexpr seam_type type_code<uint8_t> = SEAM_U8;
template <>
inline constexpr seam_type type_code<int16_t> = SEAM_I16;
template <>
inline constexpr seam_type type_code<uint16_t> = SEAM_U16;
template <>
inline constexpr seam_type type_code<int32_t> = SEAM_I32;
template <>
inline constexpr seam_type type_code<uint32_t> = SEAM_U32;
template <>
inline constexpr seam_type type_code<int64_t> = SEAM_I64;
template <>
inline constexpr seam_type type_code<uint64_t> = SEAM_U64;
template <>
inline constexpr seam_type type_code<float> = SEAM_F32;
template <>
inline constexpr seam_type type_code<double> = SEAM_F64;
#ifdef __CUDACC__
template <>
inline constexpr seam_type type_code<__half> = SEAM_F16;
#endif

// The types that an algorithm is compiled for.
template <class... T>
struct Types {
    static bool have(const DLTensor &tensor) {
        return ((seam_type_of(&tensor) == type_code<T>) || ...);
    }

    // Calls `use` with a value of the tensor's type.
    template <class Use>
    static void with(const DLTensor &tensor, Use use) {
        const seam_type type = seam_type_of(&tensor);
        ((type == type_code<T> ? use(T{}) : void()), ...);
    }
};

// Data that is only moved or compared for equality needs one type for each width.
template <class... T>
struct Widths {
    static bool have(const DLTensor &tensor) {
        return ((tensor.dtype.bits == 8 * sizeof(T)) || ...);
    }

    template <class Use>
    static void with(const DLTensor &tensor, Use use) {
        ((tensor.dtype.bits == 8 * sizeof(T) ? use(T{}) : void()), ...);
    }
};

using Numbers = Types<int8_t, uint8_t, int16_t, int32_t, uint32_t, int64_t, float, double>;
using Floats = Types<float, double>;
using Words = Widths<uint8_t, uint16_t, uint32_t, uint64_t>;
using KeyWords = Widths<uint32_t, uint64_t>;

template <class T>
T *begin(const DLTensor &tensor) {
    return static_cast<T *>(seam_data(&tensor));
}
inline int64_t size(const DLTensor &tensor) { return seam_element_count(&tensor); }
template <class T>
T *end(const DLTensor &tensor) {
    return begin<T>(tensor) + size(tensor);
}

// One element of a tensor, to or from the host. Under nvcc, tensors lie on the device.
template <class T>
void put(T *element, std::common_type_t<T> value) {
#ifdef __CUDACC__
    cudaMemcpy(element, &value, sizeof value, cudaMemcpyHostToDevice);
#else
    *element = value;
#endif
}

template <class T>
T get(const T *element) {
#ifdef __CUDACC__
    T value{};
    cudaMemcpy(&value, element, sizeof value, cudaMemcpyDeviceToHost);
    return value;
#else
    return *element;
#endif
}

// The value that a fold starts from: `init`, else the identity.
template <class T>
T seed_of(const seam_fold &fold) {
    using Limits = std::numeric_limits<T>;
    if (fold.has_init) return static_cast<T>(fold.init);
    switch (fold.combine) {
    case SEAM_PRODUCT:
    case SEAM_ALL: return 1;
    case SEAM_MIN: return Limits::has_infinity ? Limits::infinity() : Limits::max();
    case SEAM_MAX: return Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
    default: return 0;
    }
}

inline bool folds_truth_values(const seam_fold &fold) {
    return fold.combine == SEAM_COUNT || fold.combine == SEAM_ALL || fold.combine == SEAM_ANY;
}

} // namespace adapter
