#include "stacks.h"

#include "sanitizers.h"

#include <deque>
#include <sys/mman.h>
#include <unistd.h>

namespace emulator {

Stack *free_stacks = nullptr;

namespace {

constexpr size_t plain_stack_bytes = 64 << 10;
constexpr size_t sanitized_stack_bytes = 512 << 10; /* reports are symbolised on it */

/* Each guard page costs two of a process's 65,530 mappings. A kernel that overflows its stack does
 * so in its first block, which gets these. */
constexpr size_t guarded_stacks = 1024;

constexpr unsigned tsan_no_sync = 1;

std::deque<Stack> stacks;
Stack host;
const Stack *left_behind;

void link_free_stacks() {
    free_stacks = nullptr;
    for (auto stack = stacks.rbegin(); stack != stacks.rend(); ++stack) return_stack(&*stack);
}

} // namespace

bool reserve_stacks(size_t count) {
    if (checks_races()) host.fiber = __tsan_get_current_fiber();
    if (count <= stacks.size()) return true;
    const size_t missing = count - stacks.size();
    const size_t page = sysconf(_SC_PAGESIZE);
    const size_t bytes =
        checks_addresses() || checks_races() ? sanitized_stack_bytes : plain_stack_bytes;
    void *memory = mmap(nullptr, missing * (page + bytes), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED) return false;
    madvise(memory, missing * (page + bytes), MADV_NOHUGEPAGE);
    for (char *guard = static_cast<char *>(memory); stacks.size() < count; guard += page + bytes) {
        if (stacks.size() < guarded_stacks) mprotect(guard, page, PROT_NONE);
        /* Tops at one offset in their pages would all compete for one set of the cache. */
        const size_t stagger = stacks.size() * 5 % 48 * 64;
        stacks.push_back({guard + page, bytes - stagger, nullptr, nullptr, nullptr, nullptr});
    }
    link_free_stacks();
    return true;
}

void reclaim_stacks() {
    for (Stack &stack : stacks) {
        stack.resting = nullptr;
        allow(stack.bottom, stack.bytes);
        if (!stack.fiber) continue;
        /* A visit orders what the thread did before what the host does next. */
        __tsan_switch_to_fiber(stack.fiber, 0);
        __tsan_switch_to_fiber(host.fiber, 0);
        __tsan_destroy_fiber(stack.fiber);
        stack.fiber = nullptr;
    }
    link_free_stacks();
}

void *spawn_fiber() {
    void *current = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(host.fiber, tsan_no_sync);
    void *fiber = __tsan_create_fiber(0);
    __tsan_switch_to_fiber(current, tsan_no_sync);
    return fiber;
}

void switch_observed(Handover handover, Stack *from, Stack *to) {
    if (!from) from = &host;
    if (!to) to = &host;
    left_behind = from;
    if (checks_addresses())
        __sanitizer_start_switch_fiber(&from->fake_stack, to->bottom, to->bytes);
    if (checks_races()) __tsan_switch_to_fiber(to->fiber, tsan_no_sync);
    follow(handover);
    enter_observed(from);
}

void enter_observed(Stack *stack) {
    if (!checks_addresses()) return;
    const void *bottom;
    size_t bytes;
    __sanitizer_finish_switch_fiber(stack->fake_stack, &bottom, &bytes);
    if (left_behind != &host) return;
    host.bottom = static_cast<char *>(const_cast<void *>(bottom));
    host.bytes = bytes;
}

} // namespace emulator
