/* Building, checking and reading requests, and turning one into the ABI's call. */
#ifndef SEAM_OPS_REQUEST_H
#define SEAM_OPS_REQUEST_H

#include "harness/ops/operation.h"

/* A request with no inputs and no parameters yet. */
request request_of(const operation *op);

/* Sets a parameter from what a user typed. */
bool request_parse_param(request *call, const char *name, const char *text, GError **error);

/* Sets a parameter that the operation has, as request.params holds it. */
void request_set(request *call, const char *name, double value);

/* Gives each parameter that was not set its default, and checks the whole. */
bool request_complete(request *call, GError **error);

/* The same, but an output type or a parameter that is not legal falls back to its default. */
bool request_repair(request *call);

/* The first legal value of a parameter, given those before it. */
double request_default(const request *call, int param);

/* A parameter as a number; 0 if the operation lacks it. */
double request_number(const request *call, const char *name);

/* Whether the operation has the parameter, and its value is this word. */
bool request_is(const request *call, const char *name, const char *word);

seam_fold request_fold(const request *asked);
const tensor_desc *request_main(const request *call);
int request_outputs(const request *call, output_spec outputs[MAX_OUTPUTS]);

/* Whether the call writes over this input. */
bool request_overwrites(const request *call, int input);

void request_append_param(GString *text, const request *call, int param);
json_t *request_params_to_json(const request *call);
bool request_params_from_json(request *call, const json_t *params, GError **error);

/* A seam_call with the arrays that it points to. It must not be copied. */
typedef struct bound_call {
    seam_call call;
    DLTensor inputs[MAX_INPUTS];
    DLTensor outputs[MAX_OUTPUTS];
    seam_param params[MAX_PARAMS];
    struct {
        int64_t shape[SEAM_MAX_RANK];
        int64_t strides[SEAM_MAX_RANK];
    } geometry[MAX_INPUTS + MAX_OUTPUTS + 1];
} bound_call;

/* Describes dense tensors on `device`, with no data and no scratch. */
void request_bind(const request *call, DLDevice device, bound_call *bound);

/* The same for the host, pointing at these tensors. */
void request_bind_host(const request *call, const tensor *inputs, const tensor *outputs,
                       bound_call *bound);

#endif
