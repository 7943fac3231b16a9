#include "finding.hpp"

#include <CL/cl.h>

#include <algorithm>
#include <stdexcept>

static cl_device_id device;

static void must(cl_int error) {
    if (error != CL_SUCCESS) throw std::runtime_error("OpenCL error " + text(error));
}

// Runs one work-item of the kernel `run`, whose one argument is a buffer of `words`.
static std::vector<cl_int> run(const char *source, std::vector<cl_int> words) {
    const size_t bytes = words.size() * sizeof(cl_int), one = 1;
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    must(clBuildProgram(program, 1, &device, "-cl-std=CL1.2", nullptr, nullptr));
    cl_kernel kernel = clCreateKernel(program, "run", nullptr);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, words.data(), nullptr);
    must(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    must(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr));
    must(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, words.data(), 0, nullptr, nullptr));
    return words;
}

static void a_packed_struct_in_local_memory_loses_a_member() {
    const char *source = R"(
        typedef struct __attribute__((packed, aligned(4))) { int a; long b; } pair;
        kernel void run(global int *words) {
            local pair pairs[2];
            const int i = get_local_id(0);
            pairs[i].a = 1;
            pairs[i].b = 2;
            barrier(CLK_LOCAL_MEM_FENCE);
            words[0] = pairs[words[0]].a;
        })";
    confirm("R1", run(source, {0})[0], "1", "2");
}

static void a_struct_pointer_cast_to_its_first_member_ignores_the_index() {
    const char *source = R"(
        typedef struct { int a, b; } pair;
        kernel void run(global pair *pairs) { pairs->a = ((global int *)(pairs + 1))[pairs->a]; })";
    confirm("R2", run(source, {1, 2, 3, 4})[0], "4", "3");
}

static void a_long_loop_ends_early() {
    const char *source = R"(
        kernel void run(global int *words) {
            const int n = words[0];
            for (int i = 0; i < n; i++) words[i] = 1;
        })";
    std::vector<cl_int> words(100000);
    words[0] = static_cast<cl_int>(words.size());
    words = run(source, words);
    confirm("R3", std::count(words.begin(), words.end(), 1), "100000", "65535");
}

// It uses the first device of the first platform. On a driver that is right it confirms nothing.
int main() try {
    cl_platform_id platform = nullptr;
    if (clGetPlatformIDs(1, &platform, nullptr) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) != CL_SUCCESS) {
        return skipped;
    }
    char version[256] = "";
    must(clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof version, version, nullptr));
    a_packed_struct_in_local_memory_loses_a_member();
    a_struct_pointer_cast_to_its_first_member_ignores_the_index();
    a_long_loop_ends_early();
    return exit_status(std::string(version) == "22.3.6");
} catch (const std::exception &error) {
    return complain(error.what());
}
