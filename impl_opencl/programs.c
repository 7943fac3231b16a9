#include "programs.h"

typedef struct named_kernel {
    struct named_kernel *next;
    const char *name;
    cl_kernel handle;
} named_kernel;

struct program {
    program *next;
    cl_program handle;
    named_kernel *kernels;
    const char *source;
    char prelude[];
};

static seam_status find_program(seam_cl *cl, program **programs, const char *prelude,
                                const char *source, program **found) {
    for (*found = *programs; *found != NULL; *found = (*found)->next) {
        if ((*found)->source == source && strcmp((*found)->prelude, prelude) == 0) return SEAM_OK;
    }
    const size_t prelude_size = strlen(prelude) + 1;
    program *built = malloc(sizeof *built + prelude_size);
    if (built == NULL) return seam_cl_check(cl, CL_OUT_OF_HOST_MEMORY, "keeping a program");
    *built = (program){.next = *programs, .source = source};
    memcpy(built->prelude, prelude, prelude_size);
    const char *const sources[] = {prelude, source};
    const seam_status status = seam_cl_build(cl, sources, 2, BUILD_OPTIONS, &built->handle);
    if (status != SEAM_OK) {
        free(built);
        return status;
    }
    *found = *programs = built;
    return SEAM_OK;
}

seam_status find_kernel(seam_cl *cl, program **programs, const char *prelude, const char *source,
                        const char *name, cl_kernel *kernel) {
    program *owner = NULL;
    const seam_status status = find_program(cl, programs, prelude, source, &owner);
    if (status != SEAM_OK) return status;
    for (const named_kernel *known = owner->kernels; known != NULL; known = known->next) {
        *kernel = known->handle;
        if (strcmp(known->name, name) == 0) return SEAM_OK;
    }
    named_kernel *added = malloc(sizeof *added);
    cl_int error = CL_OUT_OF_HOST_MEMORY;
    if (added != NULL) *kernel = clCreateKernel(owner->handle, name, &error);
    if (error != CL_SUCCESS) {
        free(added);
        return seam_cl_check(cl, error, name);
    }
    *added = (named_kernel){owner->kernels, name, *kernel};
    owner->kernels = added;
    return SEAM_OK;
}

void release_programs(program *programs) {
    while (programs != NULL) {
        program *first = programs;
        programs = first->next;
        while (first->kernels != NULL) {
            named_kernel *kernel = first->kernels;
            first->kernels = kernel->next;
            clReleaseKernel(kernel->handle);
            free(kernel);
        }
        clReleaseProgram(first->handle);
        free(first);
    }
}
