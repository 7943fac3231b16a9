/* What replaces the syntax that only nvcc has: <<<...>>> and __shared__. */
#pragma once

#include <emulator/atomics.h>
#include <emulator/scheduler.h>

namespace emulator {

template <class T>
using Pointer = T *;

template <class... Parameters>
const void *address_of(int, void (*kernel)(Parameters...)) {
    return reinterpret_cast<const void *>(kernel);
}

/* A kernel whose template arguments are deduced has no address until it is called. */
template <class Namer>
auto address_or_null(Namer namer, int) -> decltype(namer(0)) {
    return namer(0);
}

template <class Namer>
const void *address_or_null(Namer, long) {
    return nullptr;
}

template <class Kernel, class... Arguments>
void launch(const Launch &shape, cudaStream_t, Kernel kernel, Arguments... arguments) {
    const auto thread = [&] { kernel(arguments...); };
    using Thread = decltype(thread);
    const auto call = [](const void *closure) { (*static_cast<Thread *>(closure))(); };
    run_grid(shape, call, &thread);
}

} // namespace emulator

#define EMULATOR_ADDRESS(kernel)                                                                   \
    emulator::address_or_null(                                                                     \
        [&](auto late_) -> decltype(emulator::address_of(late_, kernel)) {                         \
            return emulator::address_of(late_, kernel);                                            \
        },                                                                                         \
        0)

#define EMULATOR_LAUNCH(kernel, grid, block, shared_bytes, stream, ...)                            \
    emulator::launch(                                                                              \
        {dim3(grid), dim3(block), size_t(shared_bytes), EMULATOR_ADDRESS(kernel),                  \
         emulator::Site{__FILE__, __LINE__}},                                                      \
        stream, [&](const auto &...arguments_) { kernel(arguments_...); }, ##__VA_ARGS__)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name. */
#define EMULATOR_SHARED(Type, name)                                                                \
    static emulator::SharedDeclaration name##_declaration_{                                        \
        sizeof(Type), alignof(Type), {__FILE__, __LINE__}};                                        \
    auto &name =                                                                                   \
        *static_cast<emulator::Pointer<Type>>(emulator::shared_variable(name##_declaration_))

#define EMULATOR_DYNAMIC_SHARED(Element, name)                                                     \
    Element *const name = static_cast<Element *>(emulator::dynamic_shared())
/* NOLINTEND(bugprone-macro-parentheses) */

#define EMULATOR_SPIN() emulator::follow(emulator::spin({__FILE__, __LINE__}))
#define EMULATOR_YIELD() emulator::offer_turn(emulator::global_space)
