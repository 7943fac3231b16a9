// Each program here holds several parts, and runs the one that its argument names, since compiling
// costs more than running. A comment "named: PART" marks each line that PART's report must name.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <vector>

#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0                                                                         \
                 : (printf("%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), exit(3)))
#define CUDA(...) EXPECT((__VA_ARGS__) == cudaSuccess)

template <class T>
T *to_device(const std::vector<T> &values) {
    T *memory;
    CUDA(cudaMalloc(&memory, values.size() * sizeof(T)));
    CUDA(cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return memory;
}

template <class T>
std::vector<T> to_host(const T *memory, size_t count) {
    std::vector<T> values(count);
    CUDA(cudaMemcpy(values.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
}

template <class T = int>
T *zeros(size_t count) {
    return to_device(std::vector<T>(count));
}

// 1, 2, 3 ...
template <class T = int>
T *counting(size_t count) {
    std::vector<T> values(count);
    for (size_t i = 0; i < count; i++) values[i] = T(i + 1);
    return to_device(values);
}

struct Part {
    const char *name;
    void (*run)();
};

#define PART(name)                                                                                 \
    { #name, name }

// With no argument, all of them.
inline int run_parts(int argc, char **argv, std::initializer_list<Part> parts) {
    int count = 0;
    for (const Part &part : parts) {
        if (argc > 1 && strcmp(argv[1], part.name) != 0) continue;
        part.run();
        CUDA(cudaGetLastError());
        CUDA(cudaDeviceSynchronize());
        count++;
    }
    EXPECT(count > 0);
    return 0;
}
