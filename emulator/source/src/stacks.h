/* The pool of stacks on which threads run. */
#pragma once

#include <emulator/scheduler.h>

#pragma GCC visibility push(hidden)
namespace emulator {

struct Stack {
    char *bottom;
    size_t bytes;
    Stack *next_free;
    Context *resting; /* where its loop of threads goes on, once it has begun */
    void *fake_stack; /* AddressSanitizer's */
    void *fiber;      /* ThreadSanitizer's */
};

extern Stack *free_stacks;

/* Makes sure that `count` stacks exist, while none is in use. False if memory ran out. */
bool reserve_stacks(size_t count);

/* Frees every stack, after a fault has abandoned the threads on them. */
void reclaim_stacks();

/* Last in, first out: the stack that is handed out is the one most likely to be cached. */
inline Stack *take_stack() {
    Stack *stack = free_stacks;
    free_stacks = stack->next_free;
    return stack;
}

inline void return_stack(Stack *stack) {
    stack->next_free = free_stacks;
    free_stacks = stack;
}

/* A ThreadSanitizer fiber that inherits nothing from the running thread. */
void *spawn_fiber();

/* Follows `handover` from one stack to another, and tells the sanitizers. Null is the host's. */
void switch_observed(Handover handover, Stack *from, Stack *to);

/* The other half of that, for a stack that is entered at its top. */
void enter_observed(Stack *stack);

} // namespace emulator
#pragma GCC visibility pop
