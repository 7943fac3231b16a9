#include "shared_memory.h"

#include "sanitizers.h"

#include <algorithm>
#include <string.h>

namespace emulator {
namespace {

constexpr size_t least_alignment = 16;

/* Unlike the poison, so that copying an unset element out of bounds shows too. */
constexpr unsigned char gap_byte = 0xC7;

bool is_intact(const unsigned char *gap, size_t bytes) {
    allow(gap, bytes);
    return gap[0] == gap_byte && memcmp(gap, gap + 1, bytes - 1) == 0;
}

} // namespace

void SharedMemory::open(const Launch &launch, unsigned char fill) {
    allow(arena, sizeof arena);
    count = 0;
    used = 0;
    poison = fill;
    declared = launch.shared_bytes;
    const size_t requested = requested_shared_bytes(launch.kernel);
    const size_t granted = launch.shared_bytes <= requested ? launch.shared_bytes : 0;
    limit = std::min(max_shared_bytes, default_shared_bytes + granted);
    dynamic_declaration = {launch.shared_bytes, least_alignment, launch.site};
    place(dynamic_declaration);
}

void *SharedMemory::declare(const SharedDeclaration &declaration) {
    const Unobserved unobserved;
    declared += declaration.bytes;
    if (declared > limit) {
        report(cudaErrorLaunchFailure, declaration.site,
               "the block's shared memory comes to %zu bytes, and the limit is %zu", declared,
               limit);
        return nullptr;
    }
    if (count == max_variables ||
        used + declaration.alignment + declaration.bytes + 3 * gap_bytes > sizeof arena) {
        report(cudaErrorLaunchFailure, declaration.site, "too many shared variables to emulate");
        return nullptr;
    }
    return place(declaration);
}

void *SharedMemory::place(const SharedDeclaration &declaration) {
    const size_t alignment = std::max(declaration.alignment, least_alignment);
    const size_t padding = -(begin() + used + gap_bytes) % alignment;
    unsigned char *data = arena + used + padding + gap_bytes;
    memset(data, poison, declaration.bytes);
    for (unsigned char *gap : {data - gap_bytes, data + declaration.bytes}) {
        memset(gap, gap_byte, gap_bytes);
        forbid(gap, gap_bytes);
    }
    used = data + declaration.bytes + gap_bytes - arena;
    variables[count++] = {&declaration, data};
    return data;
}

void SharedMemory::close() {
    for (unsigned i = 0; i < count; i++) {
        const SharedDeclaration &declaration = *variables[i].declaration;
        const bool before = !is_intact(variables[i].data - gap_bytes, gap_bytes);
        const bool after = !is_intact(variables[i].data + declaration.bytes, gap_bytes);
        if (!before && !after) continue;
        report(cudaErrorLaunchFailure, declaration.site, "a write %s the %zu bytes of %s",
               before ? "before" : "past", declaration.bytes,
               i ? "this shared variable" : "this launch's dynamic shared memory");
    }
}

} // namespace emulator
