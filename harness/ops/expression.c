#include "harness/ops/expression.h"

#include "harness/ops/request.h"

typedef enum node_kind {
    NODE_NUMBER,
    NODE_DIMENSION,
    NODE_LENGTH, /* the extent of the axis that the operation works along */
    NODE_ADD,
    NODE_SUBTRACT,
    NODE_MULTIPLY,
    NODE_DIVIDE,
    NODE_MIN,
    NODE_MAX
} node_kind;

struct expression {
    node_kind kind;
    double number;
    int dimension;
    const expression *left, *right;
};

typedef struct parser {
    scanner *in;
    operation *op;
    bool adds_extents;
} parser;

static const expression *parse_sum(const parser *state);

static const expression *keep(const parser *state, expression node) {
    expression *kept = g_memdup2(&node, sizeof node);
    g_ptr_array_add(state->op->allocations, kept);
    return kept;
}

static const expression *join(const parser *state, node_kind kind, const expression *left,
                              const expression *right) {
    return right ? keep(state, (expression){.kind = kind, .left = left, .right = right}) : NULL;
}

static bool find_dimension(const parser *state, const char *name, int *dimension) {
    signature *known = &state->op->signature;
    const int param = operation_find_param(state->op, name);
    if (param >= 0) {
        const param_kind kind = state->op->params[param].kind;
        *dimension = FIRST_PARAM_DIMENSION + param;
        return kind == PARAM_INTEGER || kind == PARAM_BOOLEAN ||
               scan_fail_at_name(state->in, name, "%s is not an integer parameter", name);
    }
    int extent = 0;
    while (extent < known->extent_count && strcmp(known->extents[extent], name) != 0) extent++;
    *dimension = FIRST_EXTENT_DIMENSION + extent;
    if (extent < known->extent_count) return true;
    if (!state->adds_extents) {
        return scan_fail_at_name(state->in, name, "%s is no extent or parameter", name);
    }
    if (extent == MAX_EXTENTS) {
        return scan_fail_at_name(state->in, name, "there can be only %d extents", MAX_EXTENTS);
    }
    known->extents[known->extent_count++] = name;
    return true;
}

static const expression *parse_function(const parser *state, const char *name) {
    const int which = word_find(WORDS("min", "max"), name);
    if (which < 0) {
        scan_fail_at_name(state->in, name, "the only functions are min and max");
        return NULL;
    }
    const expression *left = parse_sum(state);
    const expression *right = left && scan_require(state->in, ",") ? parse_sum(state) : NULL;
    if (right == NULL || !scan_require(state->in, ")")) return NULL;
    return join(state, which ? NODE_MAX : NODE_MIN, left, right);
}

static const expression *parse_operand(const parser *state) {
    expression leaf = {.kind = NODE_NUMBER};
    if (scan_number(state->in, &leaf.number)) return keep(state, leaf);
    if (!scan_is_at(state->in, "->") && scan_symbol(state->in, "-")) {
        return join(state, NODE_SUBTRACT, keep(state, leaf), parse_operand(state));
    }
    if (scan_symbol(state->in, "(")) {
        const expression *inner = parse_sum(state);
        return inner && scan_require(state->in, ")") ? inner : NULL;
    }
    const char *name = scan_name(state->in);
    if (name == NULL) {
        scan_expected(state->in, "a name or a number");
        return NULL;
    }
    if (scan_symbol(state->in, "(")) return parse_function(state, name);
    const bool has_axis = state->op->axis_param || state->op->works_on_rows;
    leaf.kind = has_axis && strcmp(name, "length") == 0 ? NODE_LENGTH : NODE_DIMENSION;
    if (leaf.kind == NODE_DIMENSION && !find_dimension(state, name, &leaf.dimension)) return NULL;
    return keep(state, leaf);
}

static const expression *parse_product(const parser *state) {
    const expression *left = parse_operand(state);
    while (left) {
        const bool multiplies = scan_symbol(state->in, "*");
        if (!multiplies && !scan_symbol(state->in, "//")) break;
        left = join(state, multiplies ? NODE_MULTIPLY : NODE_DIVIDE, left, parse_operand(state));
    }
    if (left == NULL || !scan_is_at(state->in, "/")) return left;
    scan_fail(state->in, "sizes are whole numbers, so divide with //");
    return NULL;
}

static const expression *parse_sum(const parser *state) {
    const expression *left = parse_product(state);
    while (left && !scan_is_at(state->in, "->")) {
        const bool adds = scan_symbol(state->in, "+");
        if (!adds && !scan_symbol(state->in, "-")) break;
        left = join(state, adds ? NODE_ADD : NODE_SUBTRACT, left, parse_product(state));
    }
    return left;
}

const expression *expression_parse(scanner *in, operation *op, bool adds_extents) {
    return parse_sum(&(parser){in, op, adds_extents});
}

double expression_value(const expression *formula, const request *call) {
    if (formula->kind == NODE_NUMBER) return formula->number;
    if (formula->kind == NODE_LENGTH) return (double)request_length(call);
    if (formula->kind == NODE_DIMENSION) {
        return formula->dimension >= FIRST_PARAM_DIMENSION
                   ? call->params[formula->dimension - FIRST_PARAM_DIMENSION]
                   : (double)call->extents[formula->dimension - FIRST_EXTENT_DIMENSION];
    }
    const double left = expression_value(formula->left, call),
                 right = expression_value(formula->right, call);
    switch (formula->kind) {
    case NODE_ADD: return left + right;
    case NODE_SUBTRACT: return left - right;
    case NODE_MULTIPLY: return left * right;
    case NODE_DIVIDE: return floor(left / right);
    case NODE_MIN: return MIN(left, right);
    default: return MAX(left, right);
    }
}

uint64_t expression_dimensions(const expression *formula) {
    if (formula == NULL) return 0;
    if (formula->kind == NODE_DIMENSION) return DIMENSION_BIT(formula->dimension);
    if (formula->kind == NODE_LENGTH) return DIMENSION_BIT(MAX_RANK) - 1;
    return expression_dimensions(formula->left) | expression_dimensions(formula->right);
}

int expression_as_dimension(const expression *formula) {
    return formula->kind == NODE_DIMENSION ? formula->dimension : -1;
}
