/* CUDA's ways of publishing data, in ThreadSanitizer's terms. It knows no fences, so an atomic or
 * volatile write counts as a release once its block has fenced, and each such read acquires. */
#include "machine.h"

namespace emulator {
namespace {

void note_write(const void *address) {
    if (machine.thread && machine.block->has_fenced) release(address);
}

} // namespace

void note_fence() { machine.block->has_fenced = true; }

void note_atomic(const void *address) {
    acquire(address);
    note_write(address);
}

} // namespace emulator

/* The compiler calls these for volatile accesses when asked to tell them apart. */
#define VOLATILE_HOOKS(bytes)                                                                      \
    extern "C" void __tsan_volatile_read##bytes(void *address) { emulator::acquire(address); }     \
    extern "C" void __tsan_volatile_write##bytes(void *address) { emulator::note_write(address); }
VOLATILE_HOOKS(1)
VOLATILE_HOOKS(2)
VOLATILE_HOOKS(4)
VOLATILE_HOOKS(8)
VOLATILE_HOOKS(16)
