/* A module is the PTX of one source file. Loading it only lists its variables and functions: a
 * kernel is decoded at its first launch, since a module of CUB holds thousands. */
#ifndef SEAM_PTX_MODULE_H
#define SEAM_PTX_MODULE_H

#include "emulator/ptx/parse/lexer.h"

typedef struct seam_ptx_module module;

typedef enum linkage { LINK_PRIVATE, LINK_VISIBLE, LINK_EXTERN } linkage;

/* In any state space but .reg; constants count as global. */
typedef struct variable {
    module *module;
    const char *name;
    space space;
    linkage linkage;
    type_name type;
    uint64_t size;
    uint32_t alignment;
    bool is_managed;
    size_t initializer;     /* its position in the text, or 0 */
    struct region *storage; /* of a global, from its first use */
} variable;

typedef struct function {
    module *module;
    const char *name;
    linkage linkage;
    bool is_kernel;
    bool is_address_taken;
    GArray *parameters; /* of variable; the results come first */
    uint32_t result_count;
    uint32_t max_threads; /* from __launch_bounds__, or 0 */
    size_t body;          /* its position in the text, or 0 if it is only declared */
    struct kernel *decoded;
    uint32_t shared_limit; /* of dynamic shared memory, if the program has set one */
} function;

struct seam_ptx_module {
    const char *name;
    const char *text;
    char *owned_text;
    int target; /* 80 for sm_80 */
    GStringChunk *strings;
    GHashTable *variables, *functions; /* by name */
    GPtrArray *callable;               /* the functions that are not kernels, in order */
    GHashTable *files;                 /* paths by number */
};

/* `text` ends with a zero byte, and must outlive the module. */
module *module_load(const char *text, const char *name, GError **error);
void module_free(module *loaded);

/* What `name` means in a module. An .extern one is sought in all others, as a linker would. */
variable *module_variable(const module *loaded, const char *name);
function *module_function(const module *loaded, const char *name);

/* Every function that a pointer in this module's code might lead to. */
GPtrArray *module_call_targets(const module *loaded);

/* Parses a declaration from just after its state space up to any "=", "," or ";". */
variable variable_parse(lexer *tokens, module *loaded, space in_space);

/* A global's memory, which is allocated and initialized at the first call. */
struct region *variable_storage(variable *global, GError **error);

#endif
