#include "harness/cases/vector.h"
#include "harness/core/file.h"
#include "harness/core/npy.h"
#include "harness/core/random.h"

#define MOST_FAR_SPAN 0x1p34 /* elements */

static char *tensor_path(const char *folder, const char *stem, int index) {
    return g_strdup_printf("%s/%s%d.npy", folder, stem, index);
}

/* Takes the path. */
static uint64_t add_file(uint64_t digest, char *path) {
    g_autofree char *sha1 = file_sha1(path);
    g_free(path);
    return text_digest(digest, sha1);
}

uint64_t vector_digest(uint64_t digest, const char *folder) {
    for (int i = 0; i < MAX_INPUTS; i++) digest = add_file(digest, tensor_path(folder, "in", i));
    for (int i = 0; i < MAX_OUTPUTS; i++) digest = add_file(digest, tensor_path(folder, "out", i));
    return add_file(digest, g_build_filename(folder, "case.json", NULL));
}

/* A .npy file holds bf16 as u16. */
static bool retype(tensor *array, seam_type type, const char *path, GError **error) {
    if (array->desc.type != type && !(type == SEAM_BF16 && array->desc.type == SEAM_U16)) {
        return set_error(error, "%s holds %s, not %s", path, seam_type_name(array->desc.type),
                         seam_type_name(type));
    }
    array->desc.type = type;
    return true;
}

static bool load_inputs(const char *folder, const json_t *described, experiment *data, int *count,
                        GError **error) {
    for (int i = 0; i < MAX_INPUTS; i++) {
        g_autofree char *path = tensor_path(folder, "in", i);
        if (i > 0 && !g_file_test(path, G_FILE_TEST_EXISTS)) break;
        if (!npy_read(path, &data->inputs[i], error)) return false;
        const char *name =
            json_member_text(json_array_get(json_object_get(described, "inputs"), i), "type");
        seam_type type = data->inputs[i].desc.type;
        if ((*name && !type_parse(name, &type, error)) ||
            !retype(&data->inputs[i], type, path, error)) {
            return false;
        }
        *count = i + 1;
    }
    return true;
}

/* Brings an output that was stored cut to its count back to its full extent. */
static bool fit_output(tensor *stored, const output_spec *spec, int64_t count, const char *path,
                       GError **error) {
    if (!retype(stored, spec->desc.type, path, error)) return false;
    if (spec->desc.rank == 0 && desc_count(&stored->desc) == 1) stored->desc.rank = 0;
    if (desc_is_same(&stored->desc, &spec->desc)) return true;
    tensor_desc cut = spec->desc;
    if (spec->is_cut) cut.shape[spec->cut_axis] = CLAMP(count, 0, cut.shape[spec->cut_axis]);
    if (!desc_is_same(&stored->desc, &cut)) {
        g_autoptr(GString) shape = g_string_new(NULL);
        desc_append_shape(shape, &cut);
        return set_error(error, "%s must have the shape %s", path, shape->str);
    }
    tensor full;
    if (!tensor_resize(&full, stored, spec->cut_axis, spec->desc.shape[spec->cut_axis])) {
        return set_error(error, "out of memory");
    }
    tensor_clear(stored);
    *stored = full;
    return true;
}

/* Without `out_type`, the stored values say which accumulator is meant. */
static bool choose_out_type(const char *folder, const json_t *described, request *call,
                            GError **error) {
    if (*json_member_text(described, "out_type") || !call->op->hooks ||
        !call->op->hooks->out_type_rule)
        return true;
    output_spec specs[MAX_OUTPUTS];
    const int last = request_outputs(call, specs) - 1;
    g_autofree char *path = tensor_path(folder, "out", last - specs[last].is_count);
    g_auto(tensor) values = {0};
    if (!npy_read(path, &values, error)) return false;
    request widened = *call;
    widened.out_type = values.desc.type;
    if (request_complete(&widened, NULL)) *call = widened;
    return true;
}

static bool read_output_types(const json_t *described, request *call, GError **error) {
    const char *name = json_member_text(described, "out_type");
    if (*name && !type_parse(name, &call->out_type, error)) return false;
    for (int i = 0; i < call->op->signature.output_count && !call->op->is_builtin; i++) {
        const int variable = call->op->signature.outputs[i].type_variable;
        name = json_member_text(json_array_get(json_object_get(described, "outputs"), i), "type");
        if (*name && variable >= 0 && !type_parse(name, &call->types[variable], error))
            return false;
    }
    return true;
}

static bool load_outputs(const char *folder, experiment *data, GError **error) {
    output_spec specs[MAX_OUTPUTS];
    int64_t count = 0;
    for (int i = request_outputs(&data->request, specs) - 1; i >= 0; i--) { /* a count is last */
        g_autofree char *path = tensor_path(folder, "out", i);
        if (!npy_read(path, &data->stored[i], error) ||
            !fit_output(&data->stored[i], &specs[i], count, path, error)) {
            return false;
        }
        if (specs[i].is_count) count = (int64_t)line_get(tensor_flat(&data->stored[i]), 0).integer;
    }
    return data->has_stored = true;
}

static bool read_offset(const json_t *object, const char *name, int64_t *offset, GError **error) {
    const json_t *value = json_object_get(object, name);
    *offset = value && !json_is_integer(value) ? -1 : json_integer_value(value);
    return (*offset >= 0 && *offset <= MOST_OFFSET) ||
           set_error(error, "%s must be a whole number from 0 to %d", name, MOST_OFFSET);
}

/* Each element needs a place of its own, unless a stride of 0 repeats one. */
static bool fits_strides(const tensor *input, const placement *place, int axis) {
    const int64_t *shape = input->desc.shape, stride = ABS(place->strides[axis]);
    if (desc_count(&input->desc) == 0 || shape[axis] == 1) return true;
    int64_t reach = 0;
    for (int other = 0; other < input->desc.rank; other++) {
        const int64_t inner = ABS(place->strides[other]);
        if (other != axis && inner <= stride) reach += inner * (shape[other] - 1);
    }
    for (int64_t l = 0; stride == 0 && l < tensor_line_count(input, axis); l++) {
        const line along = tensor_line(input, axis, l);
        for (int64_t i = 1; i < along.length; i++) {
            if (memcmp(along.start, line_at(along, i), seam_type_size(along.type)) != 0)
                return false;
        }
    }
    return stride == 0 || stride > reach;
}

static bool load_placement(const json_t *described, experiment *data, int input, GError **error) {
    const tensor_desc *shape = &data->request.inputs[input];
    placement *place = &data->staging.inputs[input];
    const json_t *strides = json_object_get(described, "strides");
    if (strides && json_array_size(strides) != (size_t)shape->rank) {
        return set_error(error, "input %d needs %d strides", input, shape->rank);
    }
    double span = 0;
    for (int axis = 0; strides && axis < shape->rank; axis++) {
        const int64_t stride = json_integer_value(json_array_get(strides, axis));
        if (!json_is_integer(json_array_get(strides, axis)))
            return set_error(error, "strides must be whole numbers");
        if (stride != place->strides[axis] && request_overwrites(&data->request, input)) {
            return set_error(error, "input %d must be dense to be written in place", input);
        }
        place->strides[axis] = stride;
        span += fabs((double)stride) * (double)MAX(shape->shape[axis] - 1, 1);
    }
    if (span > MOST_FAR_SPAN ||
        (span * (double)seam_type_size(shape->type) > ldexp(TENSOR_LIMIT_GIB, 30) &&
         !placement_is_far(shape, place))) {
        return set_error(error, "input %d spans more than %d GiB", input, TENSOR_LIMIT_GIB);
    }
    for (int axis = 0; axis < shape->rank; axis++) {
        if (fits_strides(&data->inputs[input], place, axis)) continue;
        return set_error(error, "the strides of input %d put different elements in one place",
                         input);
    }
    return read_offset(described, "offset", &place->offset, error);
}

static bool load_staging(const json_t *described, experiment *data, GError **error) {
    data->staging = staging_plain(&data->request);
    for (int i = 0; i < data->request.input_count; i++) {
        if (!load_placement(json_array_get(json_object_get(described, "inputs"), i), data, i,
                            error)) {
            return false;
        }
    }
    int guard = GUARD_GARBAGE;
    const char *guard_name = json_member_text(described, "guard");
    if (*guard_name && !word_parse("guard", guard_names, guard_name, &guard, error)) return false;
    data->staging.guard = guard;
    data->staging.launch = (uint32_t)json_integer_value(json_object_get(described, "launch"));
    data->staging.seed = (uint64_t)json_integer_value(json_object_get(described, "seed"));
    data->needs_subnormals = json_is_true(json_object_get(described, "subnormals"));
    data->runs_twice = json_is_true(json_object_get(described, "twice"));
    data->repeats_first = json_is_true(json_object_get(described, "many"));
    data->atol = json_number_value(json_object_get(described, "atol"));
    const char *first = json_member_text(described, "first");
    data->has_first = *first != '\0';
    for (int i = 0; i < MAX_OUTPUTS; i++) {
        const json_t *own = data->request.op->classic
                                ? NULL
                                : json_array_get(json_object_get(described, "outputs"), i);
        const char *name = own ? "offset" : i ? "other_out_offset" : "out_offset";
        if (!read_offset(own ? own : described, name, &data->staging.out_offsets[i], error))
            return false;
    }
    return !data->has_first || case_parse(first, &data->first, error);
}

static const struct {
    const char *name, *format;
} members[] = {{"version", "I"},
               {"op", "s"},
               {"out_type", "s"},
               {"guard", "s"},
               {"first", "s"},
               {"launch", "I"},
               {"seed", "I"},
               {"atol", "F"},
               {"twice", "b"},
               {"subnormals", "b"},
               {"many", "b"},
               {"inputs", "[*]"},
               {"outputs", "o"},
               {"extents", "o"},
               {"definition", "o"},
               {"params", "o"},
               {"id", "o"},
               {"out_offset", "o"},
               {"other_out_offset", "o"}};

static bool check_member_types(const json_t *described, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        json_t *value = json_object_get(described, members[i].name);
        json_error_t problem;
        if (value == NULL ||
            json_unpack_ex(value, &problem, JSON_VALIDATE_ONLY, members[i].format) == 0)
            continue;
        return set_error(error, "%s in case.json: %s", members[i].name, problem.text);
    }
    return json_object_get(described, "op") || set_error(error, "case.json must give \"op\"");
}

static bool load_described(const char *folder, const json_t *described, experiment *data,
                           GError **error) {
    const json_int_t version = json_integer_value(json_object_get(described, "version"));
    if (version > VECTOR_VERSION) {
        return set_error(error,
                         "it has vector format %lld, newer than this seam's %d: upgrade seam",
                         version, VECTOR_VERSION);
    }
    const json_t *origin = json_object_get(described, "definition");
    const char *name = json_member_text(described, "op"), *file = json_member_text(origin, "file");
    const operation *op = operation_named(name);
    /* A vector is data, so it never makes seam run a file by itself. */
    if (*file && (op == NULL || op->origin.path == NULL))
        return set_error(error, "its %s is a user's operation: add --define %s", name, file);
    if (!operation_parse(name, &op, error)) return false;
    request *call = &data->request;
    *call = request_of(op);
    int count = 0;
    return request_params_from_json(call, json_object_get(described, "params"), error) &&
           (op->classic ||
            (request_params_from_json(call, json_object_get(described, "extents"), error))) &&
           read_output_types(described, call, error) &&
           load_inputs(folder, described, data, &count, error) &&
           request_complete_for(call, data->inputs, count, error) &&
           choose_out_type(folder, described, call, error) && load_outputs(folder, data, error) &&
           load_staging(described, data, error);
}

static json_t *read_description(const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, "case.json", NULL);
    g_autofree char *text = file_read_text(path, error);
    if (text == NULL) return NULL;
    json_error_t problem;
    json_t *described = json_loads(text, JSON_REJECT_DUPLICATES, &problem);
    if (described == NULL) set_error(error, "%s, line %d: %s", path, problem.line, problem.text);
    return described;
}

bool vector_load(const char *folder, experiment *loaded, GError **error) {
    *loaded = (experiment){0};
    g_autoptr(json_t) described = read_description(folder, error);
    if (described == NULL) return false;
    return (check_member_types(described, error) &&
            load_described(folder, described, loaded, error)) ||
           prefix_error(error, "vector %s: ", folder);
}

char *vector_warning(const char *folder) {
    g_autoptr(json_t) described = read_description(folder, NULL);
    const operation *op = operation_named(json_member_text(described, "op"));
    const char *sha1 = json_member_text(json_object_get(described, "definition"), "sha1");
    if (*sha1 && op && g_strcmp0(sha1, op->origin.sha1) != 0)
        return g_strdup_printf("%s has changed since a vector of it was saved", op->origin.path);
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach(described, name, value) {
        size_t known = 0;
        while (known < G_N_ELEMENTS(members) && strcmp(members[known].name, name) != 0) known++;
        if (known == G_N_ELEMENTS(members))
            return g_strdup_printf("case.json has no member \"%.60s\", so that is ignored", name);
    }
    return NULL;
}
