// Boost.Compute picks its algorithms by what clGetDeviceInfo tells it. Linking with
// --wrap=clGetDeviceInfo lets one device pass for others, so that a CPU driver runs the GPU code.
#pragma once

#include <CL/cl.h>

#include <algorithm>

namespace adapter {

struct Disguise {
    cl_device_type type = 0;   // 0 leaves it as it is
    cl_uint compute_units = 0; // likewise
};

inline Disguise disguise;

template <class T>
void answer(void *value, T with) {
    *static_cast<T *>(value) = with;
}

} // namespace adapter

extern "C" cl_int __real_clGetDeviceInfo(cl_device_id, cl_device_info, size_t, void *, size_t *);

extern "C" __attribute__((used)) inline cl_int __wrap_clGetDeviceInfo(cl_device_id device,
                                                                      cl_device_info question,
                                                                      size_t size, void *value,
                                                                      size_t *size_used) {
    using adapter::answer;
    using adapter::disguise;
    constexpr size_t small_gpu_work_group = 256;
    const cl_int error = __real_clGetDeviceInfo(device, question, size, value, size_used);
    if (error != CL_SUCCESS || value == nullptr) return error;

    if (question == CL_DEVICE_TYPE && disguise.type != 0) answer(value, disguise.type);
    if (question == CL_DEVICE_MAX_COMPUTE_UNITS && disguise.compute_units != 0) {
        answer(value, disguise.compute_units);
    }
    if (disguise.type != CL_DEVICE_TYPE_GPU) return error;
    if (question == CL_DEVICE_LOCAL_MEM_TYPE) answer<cl_device_local_mem_type>(value, CL_LOCAL);
    if (question == CL_DEVICE_MAX_WORK_GROUP_SIZE) {
        answer(value, std::min(*static_cast<size_t *>(value), small_gpu_work_group));
    }
    return error;
}
