#include "harness/cases/vector.h"
#include "harness/core/file.h"
#include "harness/core/npy.h"

static json_t *describe_input(const experiment *data, int input) {
    const tensor_desc *shape = &data->request.inputs[input];
    const placement *place = &data->staging.inputs[input];
    json_t *strides = json_array();
    for (int axis = 0; axis < shape->rank; axis++) {
        json_array_append_new(strides, json_integer(place->strides[axis]));
    }
    return json_pack("{ss so sI}", "type", seam_type_name(shape->type), "strides", strides,
                     "offset", (json_int_t)place->offset);
}

static void describe_declared(const experiment *data, json_t *described) {
    const request *call = &data->request;
    output_spec specs[MAX_OUTPUTS];
    json_t *outputs = json_array();
    for (int i = 0, count = request_outputs(call, specs); i < count; i++) {
        json_array_append_new(outputs,
                              json_pack("{ss sI}", "type", seam_type_name(specs[i].desc.type),
                                        "offset", (json_int_t)data->staging.out_offsets[i]));
    }
    json_object_del(described, "out_offset");
    json_object_del(described, "other_out_offset");
    json_object_update_new(described,
                           json_pack("{so so* so*}", "outputs", outputs, "extents",
                                     request_extents_to_json(call), "definition",
                                     call->op->origin.path ? operation_to_json(call->op) : NULL));
}

static json_t *describe(const experiment *data, const char *id) {
    const request *call = &data->request;
    json_t *inputs = json_array();
    for (int i = 0; i < call->input_count; i++)
        json_array_append_new(inputs, describe_input(data, i));
    g_autofree char *first = data->has_first ? case_id(&data->first) : NULL;
    json_t *described =
        json_pack("{si ss so ss* ss so sI sI ss sI sI sb sb sb ss*}", "version",
                  call->op->classic ? 1 : VECTOR_VERSION, "op", call->op->name, "params",
                  request_params_to_json(call), "out_type",
                  call->out_type == DEFAULT_TYPE ? NULL : seam_type_name(call->out_type), "id", id,
                  "inputs", inputs, "out_offset", (json_int_t)data->staging.out_offsets[0],
                  "other_out_offset", (json_int_t)data->staging.out_offsets[1], "guard",
                  guard_names[data->staging.guard], "launch", (json_int_t)data->staging.launch,
                  "seed", (json_int_t)data->staging.seed, "subnormals", data->needs_subnormals,
                  "twice", data->runs_twice, "many", data->repeats_first, "first", first);
    if (!call->op->classic) describe_declared(data, described);
    return described;
}

static bool save_tensors(const char *folder, const char *stem, const tensor *tensors, int count,
                         GError **error) {
    for (int i = 0; i < count; i++) {
        g_autofree char *path = g_strdup_printf("%s/%s%d.npy", folder, stem, i);
        if (!npy_write(path, &tensors[i], error)) return false;
    }
    return true;
}

bool vector_save(const char *folder, const experiment *saved, const char *id, GError **error) {
    output_spec specs[MAX_OUTPUTS];
    g_autoptr(json_t) described = describe(saved, id);
    g_autofree char *text = json_dumps(described, JSON_INDENT(1));
    g_autofree char *lines = g_strconcat(text, "\n", NULL);
    g_autofree char *path = g_build_filename(folder, "case.json", NULL);
    /* case.json goes last: until it is there, the folder is not a vector. */
    return file_make_folder(folder, error) &&
           save_tensors(folder, "in", saved->inputs, saved->request.input_count, error) &&
           save_tensors(folder, "out", saved->expected, request_outputs(&saved->request, specs),
                        error) &&
           file_replace(path, lines, strlen(lines), error);
}
