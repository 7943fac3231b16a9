/* An implementation as the user named it: NAME or PATH, then optionally :name=value,... */
#ifndef SEAM_SUPERVISOR_IMPL_H
#define SEAM_SUPERVISOR_IMPL_H

#include "harness/core/text.h"

typedef struct builtin {
    const char *name;
    bool is_default; /* runs when no implementation is named */
    const char *needs;
    const char *summary;
} builtin;

/* Ends in a row with no name. */
extern const builtin builtins[];

typedef struct impl {
    char *spec;    /* as given */
    char *source;  /* the part before the options */
    char *options; /* may be "" */
    char *path;    /* of the .so or .py file; NULL for a built-in that was not built */
    const builtin *builtin;
    bool is_python;
    bool is_named; /* by the user, who is then owed an error if it cannot run */

    char *given_label; /* by the user, or NULL */

    json_t *facts; /* from device_facts(), once it has been opened */
    char *label;   /* its name in results: unique in a run, and free of slashes */
    char *absence; /* why it has no device here */

    json_t *build;    /* the files that its workers have loaded: see harness/core/build.h */
    json_t *stamps;   /* the size and time of each, when its digest was taken */
    char *edited;     /* one of them that a later worker found changed, or NULL */
    json_t *warnings; /* from its workers, as the keys of an object */
} impl;

impl *impl_parse(const char *spec, GError **error);
void impl_free(impl *tested);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(impl, impl_free)

GPtrArray *impl_list_new(void);

/* Parses `spec` and adds it. */
bool impl_list_add(GPtrArray *impls, const char *spec, GError **error);

/* Adds the built-in back ends if the list is empty. */
void impl_list_default(GPtrArray *impls);

/* Sets each label: the name, with the options or a number if that is needed to tell two apart. */
void impl_list_label(GPtrArray *impls);

/* Takes in what a worker's reply says of loaded files and warnings. */
void impl_take_remarks(impl *tested, const json_t *reply);

bool impl_has(const impl *tested, const char *fact);

/* The name of the variant that `launch` picks, or NULL. */
const char *impl_variant(const impl *tested, uint32_t launch);

/* Whether it does not claim an operation that is newer than the eleven, and that nobody named. Such
 * an operation is no part of its run. */
bool impl_leaves_out(const impl *tested, int op);

#endif
