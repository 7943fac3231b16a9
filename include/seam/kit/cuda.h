/* For CUDA plug-ins. The same source builds with nvcc for a GPU, and with the host's compiler for
 * the emulator, where SEAM_EMULATOR is defined. docs/plugins.md and docs/emulator.md say more.
 *
 *   static cudaError_t launch(seam_cuda *cuda, const seam_call *call) {
 *       SEAM_LAUNCH(kernel, blocks, threads, 0, cuda->stream, arguments...);
 *       return cudaSuccess;
 *   }
 *   const seam_plugin *seam_plugin_entry(void) { return seam_cuda_plugin("mine", supports, launch);
 * }
 */
#ifndef SEAM_KIT_CUDA_H
#define SEAM_KIT_CUDA_H

#include <cuda_runtime.h>
#include <seam/kit/cuda_slots.h>

/* Append this to a plug-in's name, so that no emulated result is taken for a GPU's. */
#ifdef SEAM_EMULATOR
#define SEAM_CUDA_SUFFIX "-emu"
#else
#define SEAM_CUDA_SUFFIX ""
#endif

/* SEAM_SHARED(Type, name);             __shared__ Type name;
 * SEAM_DYNAMIC_SHARED(Element, name);  extern __shared__ Element name[];
 * SEAM_LAUNCH(kernel, ...);            kernel<<<grid, block, shared_bytes, stream>>>(...);
 * SEAM_SPIN();                         in the body of a loop that waits for another thread
 * SEAM_YIELD();                        where the emulator may run another block, as at an atomic
 *
 * A comma cannot appear in a macro's argument: name such a type with `using`, and put such a kernel
 * in parentheses. */
#ifdef SEAM_EMULATOR
#define SEAM_SHARED EMULATOR_SHARED
#define SEAM_DYNAMIC_SHARED EMULATOR_DYNAMIC_SHARED
#define SEAM_LAUNCH EMULATOR_LAUNCH
#define SEAM_SPIN EMULATOR_SPIN
#define SEAM_YIELD EMULATOR_YIELD
#elif defined(__CUDACC__)
template <class T>
using seam_same_type = T;
#define SEAM_SHARED(Type, name) __shared__ seam_same_type<Type> name
#define SEAM_DYNAMIC_SHARED(Element, name)                                                         \
    extern __shared__ __align__(16) unsigned char seam_dynamic_shared[];                           \
    Element *const name = reinterpret_cast<Element *>(seam_dynamic_shared)
#define SEAM_LAUNCH(kernel, grid, block, shared_bytes, stream, ...)                                \
    kernel<<<(grid), (block), (shared_bytes), (stream)>>>(__VA_ARGS__)
#define SEAM_SPIN() ((void)0)
#define SEAM_YIELD() ((void)0)
#endif

#endif
