/* One block's shared memory: poisoned variables with guarded gaps between them. */
#pragma once

#include "device.h"

#pragma GCC visibility push(hidden)
namespace emulator {

class SharedMemory {
public:
    /* Starts a block afresh. Its variables will arrive filled with `fill`. */
    void open(const Launch &launch, unsigned char fill);

    /* Reports a write into a gap as a fault. */
    void close();

    /* Makes the variable on first use. Null after a fault, if it does not fit. */
    void *find(const SharedDeclaration &declaration) {
        for (unsigned i = 1; i < count; i++) {
            if (variables[i].declaration == &declaration) return variables[i].data;
        }
        return declare(declaration);
    }

    void *dynamic() { return variables[0].data; }
    uintptr_t begin() const { return reinterpret_cast<uintptr_t>(arena); }
    uintptr_t end() const { return begin() + sizeof arena; }

private:
    static constexpr size_t gap_bytes = 256;
    static constexpr unsigned max_variables = 64;

    struct Variable {
        const SharedDeclaration *declaration;
        unsigned char *data;
    };

    void *declare(const SharedDeclaration &declaration);
    void *place(const SharedDeclaration &declaration);

    unsigned count;
    unsigned char poison;
    size_t used, declared, limit;
    SharedDeclaration dynamic_declaration;
    Variable variables[max_variables];
    alignas(16) unsigned char arena[max_shared_bytes + max_variables * 4 * gap_bytes];
};

} // namespace emulator
#pragma GCC visibility pop
