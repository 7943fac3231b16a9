/* A vector: a case stored as a folder of case.json, in0.npy... and out0.npy... See docs/cases.md.
 */
#ifndef SEAM_CASES_VECTOR_H
#define SEAM_CASES_VECTOR_H

#include "harness/cases/experiment.h"

/* A vector of a classic operation needs only version 1. */
#define VECTOR_VERSION 2

/* The folders under `root`, itself included, that hold a case.json, in order of name. */
GPtrArray *vector_find(const char *root, GError **error);

/* Leaves `expected` for experiment_expect(). */
bool vector_load(const char *folder, experiment *loaded, GError **error);

/* What is odd about its case.json but no reason to refuse it, or NULL. */
char *vector_warning(const char *folder);

/* Adds the contents of its files to a digest. */
uint64_t vector_digest(uint64_t digest, const char *folder);

/* Saves the inputs, the reference's outputs, and how it was staged. */
bool vector_save(const char *folder, const experiment *saved, const char *id, GError **error);

#endif
