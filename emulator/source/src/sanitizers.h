/* What the sanitizers must be told. The scheduler is never instrumented, and these symbols are
 * weak, so one build of it serves plain and sanitized kernels alike. */
#pragma once

#include <stddef.h>

#pragma GCC visibility push(default)
extern "C" {
#pragma weak __asan_poison_memory_region
#pragma weak __asan_unpoison_memory_region
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber
void __asan_poison_memory_region(const volatile void *address, size_t bytes);
void __asan_unpoison_memory_region(const volatile void *address, size_t bytes);
void __sanitizer_start_switch_fiber(void **fake_stack, const void *bottom, size_t bytes);
void __sanitizer_finish_switch_fiber(void *fake_stack, const void **old_bottom, size_t *old_bytes);

#pragma weak __tsan_acquire
#pragma weak __tsan_release
#pragma weak __tsan_get_current_fiber
#pragma weak __tsan_create_fiber
#pragma weak __tsan_destroy_fiber
#pragma weak __tsan_switch_to_fiber
#pragma weak AnnotateIgnoreWritesBegin
#pragma weak AnnotateIgnoreWritesEnd
void __tsan_acquire(const void *address);
void __tsan_release(const void *address);
void *__tsan_get_current_fiber();
void *__tsan_create_fiber(unsigned flags);
void __tsan_destroy_fiber(void *fiber);
void __tsan_switch_to_fiber(void *fiber, unsigned flags);
void AnnotateIgnoreWritesBegin(const char *file, int line);
void AnnotateIgnoreWritesEnd(const char *file, int line);
}
#pragma GCC visibility pop

namespace emulator {

inline bool checks_addresses() { return __sanitizer_start_switch_fiber != nullptr; }
inline bool checks_races() { return __tsan_switch_to_fiber != nullptr; }

/* All that came before a release of an address happens before all that follows its acquisition. */
inline void release(const void *address) {
    if (checks_races()) __tsan_release(address);
}

inline void acquire(const void *address) {
    if (checks_races()) __tsan_acquire(address);
}

inline void forbid(const void *address, size_t bytes) {
    if (checks_addresses()) __asan_poison_memory_region(address, bytes);
}

inline void allow(const void *address, size_t bytes) {
    if (checks_addresses()) __asan_unpoison_memory_region(address, bytes);
}

/* Hides the scheduler's own calls to the C library from ThreadSanitizer, which intercepts them. */
struct Unobserved {
    Unobserved() {
        if (checks_races()) AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
    }
    ~Unobserved() {
        if (checks_races()) AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
    }
};

} // namespace emulator
