#include "finding.hpp"

#include <clblast.h>

#include <stdexcept>

using namespace clblast;

static cl_context context;
static cl_command_queue queue;

static void must(StatusCode code) {
    if (code != StatusCode::kSuccess) throw std::runtime_error("error " + text(int(code)));
}

template <class T>
static cl_mem buffer(std::vector<T> values) {
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T), values.data(),
                          nullptr);
}

template <class T>
static T first_of(cl_mem memory) {
    T value{};
    must(StatusCode(
        clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr)));
    return value;
}

template <class T>
static cl_uint index_of_max(const std::vector<T> &x, size_t n, size_t offset, size_t increment) {
    cl_mem index = buffer<T>({0});
    must(Max<T>(n, index, 0, buffer(x), offset, increment, &queue));
    return first_of<cl_uint>(index);
}

// This is large enough for the library to choose its indirect kernel by itself.
static void strided_batch_ignores_an_offset() {
    const size_t n = 1024;
    std::vector<float> ones(n * n, 1), after_a_zero(1 + n * n, 1);
    after_a_zero[0] = 0;
    cl_mem c = buffer(ones);
    must(GemmStridedBatched(Layout::kRowMajor, Transpose::kNo, Transpose::kNo, n, n, n, 1.0F,
                            buffer(ones), 0, n, n * n, buffer(after_a_zero), 1, n, n * n, 0.0F, c,
                            0, n, n * n, 1, &queue));
    confirm("L3", first_of<float>(c), "1024", "1023");
}

static void transposing_makes_a_nan_quiet() {
    cl_mem out = buffer<cl_uint>({0});
    must(Omatcopy(Layout::kRowMajor, Transpose::kYes, 1, 1, 1.0F, buffer<cl_uint>({0x7f800001}), 0,
                  1, out, 0, 1, &queue));
    confirm("D5, bits", first_of<cl_uint>(out), text(0x7f800001), text(0x7fc00001));
}

// It uses the first device of the first platform.
int main() try {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    if (clGetPlatformIDs(1, &platform, nullptr) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) != CL_SUCCESS) {
        return skipped;
    }
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, device, 0, nullptr);
    confirm("L1, offset", index_of_max<float>({0, 1}, 1, 1, 1), "0", "1");
    confirm("L1, increment", index_of_max<float>({1, 0, 2}, 2, 0, 2), "1", "2");
    confirm("L2", index_of_max<double>({-3e37, -2e37}, 2, 0, 1), "1", "0");
    strided_batch_ignores_an_offset();
    transposing_makes_a_nan_quiet();
    return exit_status(CLBLAST_VERSION_MAJOR == 1 && CLBLAST_VERSION_MINOR == 5);
} catch (const std::exception &error) {
    return complain(error.what());
}
