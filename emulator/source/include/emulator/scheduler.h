/* How a kernel's inline code talks to the scheduler. Kernels do not use this directly. */
#pragma once

#include <cuda_runtime_api.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)
namespace emulator {

/* As a default argument, the place from which the function was called. */
struct Site {
    const char *file;
    int line;
    static constexpr Site here(const char *file = __builtin_FILE(), int line = __builtin_LINE()) {
        return {file, line};
    }
};

/* Boost.Context's switch, declared here so that building a kernel needs no Boost headers. */
using Context = void *;
struct Transfer {
    Context from;
    void *data;
};
extern "C" Transfer jump_fcontext(Context to, void *data);

/* The scheduler's answer: switch to `to`, unless it is null, and keep this context in `save`. */
struct Handover {
    Context to;
    Context *save;
};

/* The switch is made in the kernel's own frame. Returning from a function after a switch would be
 * mispredicted every time, which costs more than the switch itself. */
__attribute__((always_inline)) inline void follow(Handover handover) {
    if (!handover.to) return;
    const Transfer transfer = jump_fcontext(handover.to, handover.save);
    *static_cast<Context *>(transfer.data) = transfer.from;
}

enum Space { global_space, shared_space };

/* The state of the running thread that inline code reads. */
struct Running {
    uint64_t warp_result;
    unsigned lane;
    unsigned barrier_votes;
    int until_preemption[2]; /* by Space */
    uintptr_t shared_begin, shared_end;
    bool checks_races;
};
extern Running running;

enum class Collective : uint8_t {
    sync,
    shuffle,
    ballot,
    match,
    add,
    min,
    max,
    bit_and,
    bit_or,
    bit_xor
};

Handover arrive_at_barrier(bool vote, Site site);
Handover arrive_in_warp(uint64_t value, unsigned mask, Collective kind, unsigned source, Site site);
Handover spin(Site site);
Handover preempt(Space space);
[[noreturn]] void trap(Site site);

/* For ThreadSanitizer. They do nothing without it. */
void note_fence();
void note_atomic(const void *address);

/* One per declaration of shared memory; its address names the variable. */
struct SharedDeclaration {
    size_t bytes, alignment;
    Site site;
};
void *shared_variable(const SharedDeclaration &declaration);
void *dynamic_shared();

struct Launch {
    dim3 grid, block;
    size_t shared_bytes;
    const void *kernel; /* null if its template arguments are deduced */
    Site site;
};
void run_grid(const Launch &launch, void (*thread)(const void *closure), const void *closure);

} // namespace emulator
#pragma GCC visibility pop
