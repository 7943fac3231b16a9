/* Running an operation's own code: its reference, `where` and `accept`. Only workers do this. */
#ifndef SEAM_CASES_REFERENCE_H
#define SEAM_CASES_REFERENCE_H

#include "harness/core/verdict.h"
#include "harness/ops/request.h"

/* A call's tensors as a declared reference sees them, with every float as an f64. */
typedef struct wide_call {
    tensor inputs[MAX_INPUTS], outputs[MAX_OUTPUTS];
} wide_call;

/* Widens the inputs, and makes room for the outputs. */
bool wide_call_init(wide_call *wide, const request *call, const tensor *inputs, verdict *outcome);
void wide_call_clear(wide_call *wide);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wide_call, wide_call_clear)

/* Computes the outputs. If the reference goes wrong, the verdict blames it. */
bool reference_evaluate(const request *call, const wide_call *wide, verdict *outcome);

/* As the declared reference of a built-in operation: its file in reference/. */
const char *builtin_reference(const seam_call *call);

/* Whether the operation has a meaning for this call. */
bool reference_is_defined_for(const request *call);

/* The operation's own judgement of these outputs. */
bool reference_accepts(const request *call, const wide_call *wide, const tensor *observed,
                       verdict *outcome);

/* Copies the elements, which are rounded if `to` has a narrower type. */
void tensor_convert(const tensor *to, const tensor *from);

/* Every operation's reference as one plug-in, which is what `--impl reference` checks. */
const seam_plugin *reference_plugin(const seam_plugin *builtin);

/* As the message of what a definition's function returns, when it raised an exception. */
#define RAISED_PREFIX "raised "

#endif
