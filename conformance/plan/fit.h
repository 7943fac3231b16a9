/* Preconditions: real kernels take only multiples of 4, powers of two, or one row length. In the
 * worker, this finds sizes that an operation's `where` and a plug-in's `supports` both accept.
 * Wherever `on` is NULL, only `where` is asked. */
#ifndef SEAM_CONFORMANCE_PLAN_FIT_H
#define SEAM_CONFORMANCE_PLAN_FIT_H

#include "harness/cases/case.h"

/* Repairs the case first. */
bool case_is_accepted(const launcher *on, test_case *test);

/* Copies the dimensions that both have, and the parameters that go with a size. */
void copy_sizes(test_case *to, const test_case *from);

/* Sets one dimension, and the parameters that usually go with it. */
void set_usual_size(test_case *test, int dimension, int64_t size);

typedef enum size_search { SEARCH_COMMONEST, SEARCH_LIKELY, SEARCH_EVERY } size_search;

/* Gives the case any sizes at which it is accepted. Each effort includes those before it. */
bool find_accepted_sizes(const launcher *on, test_case *test, size_search effort);

typedef struct fitter fitter;

/* Where accepted sizes lie far apart, cases spread over the first `most_steps` of them. */
fitter *fitter_new(const launcher *on, int most_steps);
void fitter_free(fitter *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fitter, fitter_free)

/* Changes a declined case into the most similar one that is accepted, if there is any. */
bool fitter_fit(fitter *state, test_case *test);

#endif
