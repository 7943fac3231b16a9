/* A request: one legal call of an operation, with its types and sizes but no data. */
#ifndef SEAM_OPS_REQUEST_H
#define SEAM_OPS_REQUEST_H

#include "harness/ops/registry.h"

struct request {
    const operation *op;
    int input_count;
    int batch_rank;
    seam_type types[MAX_TYPE_VARIABLES]; /* DEFAULT_TYPE until each is set */
    seam_type out_type;
    unsigned given; /* a bit for each parameter that has been set */
    int64_t batch[MAX_RANK];
    int64_t extents[MAX_EXTENTS];   /* -1 until each is set */
    double params[MAX_PARAMS];      /* a word is held as its position in `words` */
    tensor_desc inputs[MAX_INPUTS]; /* they follow from the rest, once it is completed */
};

/* A request with every input, and no types, sizes or parameters yet. */
request request_of(const operation *op);

/* Gives each type and parameter that was not set its default, and checks the whole. */
bool request_complete(request *call, GError **error);

/* The same, taking the types and sizes from these inputs. Each scalar gets its rank of 0. Where
 * they have data, a built-in operation's indices and offsets must be legal too. */
bool request_complete_for(request *call, tensor *inputs, int count, GError **error);

/* As request_complete, but an output type or a parameter that is not legal becomes the default. */
bool request_repair(request *call);

/* Sets `inputs`. Returns how many sizes are out of their range, which is 0 in a legal request. */
int request_shape_inputs(request *call, GError **error);

/* Sets a variable, and those that are tied to it. False if it cannot have that type. */
bool request_set_type(request *call, int variable, seam_type type);

/* -1 if the call has no such dimension. */
int64_t request_dimension(const request *call, int dimension);
bool request_has_dimension(const request *call, int dimension);
void request_set_dimension(request *call, int dimension, int64_t value);

/* The axis of the main input that it works along, or -1. */
int request_axis(const request *call);

/* The extent of that axis, or the main input's elements. */
int64_t request_length(const request *call);

/* Its declared work, or the product of its extents. */
double request_work(const request *call);
double request_overhead(const request *call);

/* The input's pattern, as the call's parameters have it. */
const tensor_pattern *request_input(const request *call, int input);

static inline const tensor_desc *request_main(const request *call) {
    return &call->inputs[call->op->main_input];
}

int request_outputs(const request *call, output_spec outputs[MAX_OUTPUTS]);

/* Whether the call writes over this input. */
bool request_overwrites(const request *call, int input);

/* Sets a parameter or an extent from what a user typed. */
bool request_parse_param(request *call, const char *name, const char *text, GError **error);

/* Sets a parameter that the operation has, as request.params holds it. */
void request_set(request *call, const char *name, double value);

/* The first legal value of a parameter, given those before it. */
double request_default(const request *call, int param);

/* The position of a parameter's value among those listed, or -1. */
int request_level(const request *call, int param);

/* A parameter as a number; 0 if the operation lacks it. */
double request_number(const request *call, const char *name);

/* Whether the operation has the parameter, and its value is this word. */
bool request_is(const request *call, const char *name, const char *word);

void request_append_param(GString *text, const request *call, int param);
json_t *request_params_to_json(const request *call);
bool request_params_from_json(request *call, const json_t *params, GError **error);

/* Each named extent with its value; NULL if there are none. request_params_from_json reads it. */
json_t *request_extents_to_json(const request *call);

/* A seam_call with the arrays that it points to. It must not be copied. */
typedef struct bound_call {
    seam_call call;
    DLTensor inputs[MAX_INPUTS];
    DLTensor outputs[MAX_OUTPUTS];
    seam_param params[MAX_PARAMS + MAX_EXTENTS];
    struct {
        int64_t shape[MAX_RANK];
        int64_t strides[MAX_RANK];
    } geometry[MAX_INPUTS + MAX_OUTPUTS + 1];
} bound_call;

/* Fills in the parameters, and after them the extents. Returns their number. */
int request_bind_params(const request *call, seam_param params[MAX_PARAMS + MAX_EXTENTS]);

/* Describes dense tensors on `device`, with no data and no scratch. */
void request_bind(const request *call, DLDevice device, bound_call *bound);

/* The same for the host, with the data and the types of these tensors. Outputs may have no data. */
void request_bind_host(const request *call, const tensor *inputs, const tensor *outputs,
                       bound_call *bound);

#endif
