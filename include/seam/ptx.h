/* The PTX emulator's own functions, in libseam-ptx.so. docs/ptx.md is the manual.
 *
 * A CUDA program needs none of them. The CUDA kit calls them in a plug-in that `seam nvcc` built,
 * and seamtest calls them to run Triton's kernels. Any thread may call them. */
#ifndef SEAM_PTX_H
#define SEAM_PTX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The kit makes these weak, and so learns at run time whether the emulator is linked in. */
#ifndef SEAM_PTX_API
#define SEAM_PTX_API __attribute__((visibility("default")))
#endif

typedef enum seam_ptx_status {
    SEAM_PTX_OK = 0,
    SEAM_PTX_FINDING = 1,    /* the code is at fault */
    SEAM_PTX_UNSUPPORTED = 2 /* the emulator cannot run it */
} seam_ptx_status;

/* Sets one of:
 *   races, unset      on or off
 *   threads, blocks   forward, reverse or shuffled, in every schedule
 *   resident          how many blocks take turns, in every schedule
 *   multiprocessors   what the device reports
 *   replicas          on for Triton, whose threads load copies of each other's elements unused
 * Returns NULL, or what is wrong. The text lasts until the next call. */
SEAM_PTX_API const char *seam_ptx_set_option(const char *name, const char *value);

/* Such as "threads=reverse,blocks=forward,resident=1", or NULL past the last. */
SEAM_PTX_API const char *seam_ptx_schedule_name(uint32_t index);

/* Applies to later launches. An index past the last wraps around. */
SEAM_PTX_API void seam_ptx_use_schedule(uint32_t index, uint64_t seed);

/* From now on a report neither prints nor ends the process: it waits for seam_ptx_take_report,
 * and the CUDA runtime's calls fail until then. */
SEAM_PTX_API void seam_ptx_keep_reports(void);

/* The first report since the last call, or NULL. The text lasts until the next call. */
SEAM_PTX_API const char *seam_ptx_take_report(void);

/* Declares the bytes of one tensor until seam_ptx_end_tensors. If they lie in an allocation of the
 * device, the rest of it is out of bounds meanwhile; host memory becomes accessible to kernels.
 * Overlapping tensors merge. `name` is for reports. */
typedef enum seam_ptx_role {
    SEAM_PTX_INPUT,  /* holds values */
    SEAM_PTX_OUTPUT, /* is unset; declare these after the inputs, which they may overlap */
    SEAM_PTX_SCRATCH /* is unset, and what it ends up holding is no result */
} seam_ptx_role;
SEAM_PTX_API void seam_ptx_declare_tensor(void *start, size_t bytes, seam_ptx_role role,
                                          const char *name);

/* It is a finding if an unset value was stored in any tensor but the scratch. */
SEAM_PTX_API seam_ptx_status seam_ptx_end_tensors(void);

/* A module of PTX text, which is copied. `name` is for reports. NULL if the text is bad. */
typedef struct seam_ptx_module seam_ptx_module;
SEAM_PTX_API seam_ptx_module *seam_ptx_load(const char *text, size_t length, const char *name);
SEAM_PTX_API void seam_ptx_unload(seam_ptx_module *unloaded);

/* Runs a kernel to its end. `arguments` holds a pointer to each parameter's value. */
SEAM_PTX_API seam_ptx_status seam_ptx_launch(seam_ptx_module *loaded, const char *name,
                                             const uint32_t grid[3], const uint32_t block_size[3],
                                             size_t shared_bytes, void **arguments,
                                             size_t argument_count);

#ifdef __cplusplus
}
#endif

#endif
