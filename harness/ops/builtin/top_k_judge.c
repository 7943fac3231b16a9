#include "harness/ops/builtin/top_k_judge.h"

#include "reference/reference.h"

enum { IS_EXPECTED = 1, IS_TAKEN = 2 };

/* The answer for one line, while it is put together. */
typedef struct choice {
    ordering order;
    bool is_sorted, takes_any_tie;
    line in;
    uint8_t *flags;     /* for each element of the input */
    int64_t *indices;   /* for each place of the answer, or -1 */
    uint64_t last_rank; /* of the worst element that belongs, */
    int64_t ties_left;  /* and how many more of that rank do */
} choice;

static uint64_t rank_at(const choice *made, int64_t index) {
    return sort_rank(&made->order, made->in.type, line_at(made->in, index));
}

static void start_line(choice *made, line expected) {
    memset(made->flags, 0, (size_t)made->in.length);
    made->last_rank = 0;
    made->ties_left = 0;
    for (int64_t i = 0; i < expected.length; i++) {
        const uint64_t rank = rank_at(made, index_at(expected, i));
        made->flags[index_at(expected, i)] = IS_EXPECTED;
        made->indices[i] = -1;
        if (rank > made->last_rank) made->ties_left = 0;
        made->last_rank = MAX(made->last_rank, rank);
        made->ties_left += rank == made->last_rank;
    }
}

/* Puts the index in that place of the answer, if it may stand there instead of `usual`. */
static bool take(choice *made, int64_t place, int64_t index, int64_t usual) {
    if (index < 0 || index >= made->in.length || made->flags[index] & IS_TAKEN) return false;
    const uint64_t rank = rank_at(made, index);
    const bool belongs = !made->takes_any_tie      ? made->flags[index] & IS_EXPECTED
                         : rank == made->last_rank ? made->ties_left > 0
                                                   : rank < made->last_rank;
    if (!belongs || (made->is_sorted && rank != rank_at(made, usual))) return false;
    made->flags[index] |= IS_TAKEN;
    made->indices[place] = index;
    made->ties_left -= rank == made->last_rank;
    return true;
}

static void choose_line(choice *made, line observed, line expected) {
    start_line(made, expected);
    for (int64_t i = 0; i < expected.length; i++)
        take(made, i, index_at(observed, i), index_at(expected, i));
    for (int64_t i = 0, spare = 0; i < expected.length; i++) {
        while (made->indices[i] < 0)
            take(made, i, index_at(expected, spare++), index_at(expected, i));
    }
}

void top_k_accept(const experiment *data, const tensor *observed, const tensor *expected) {
    const request *call = &data->request;
    const int axis = request_axis(call);
    choice made = {.order = top_k_ordering(request_is(call, "combine", "max")),
                   .is_sorted = request_number(call, "sorted") != 0,
                   .takes_any_tie = request_is(call, "ties", "any")};
    if (made.is_sorted && !made.takes_any_tie) return;
    g_autofree uint8_t *flags = g_new(uint8_t, request_length(call));
    g_autofree int64_t *chosen = g_new(int64_t, expected[1].desc.shape[axis]);
    made.flags = flags;
    made.indices = chosen;
    for (int64_t l = 0; l < tensor_line_count(&expected[1], axis); l++) {
        const line values = tensor_line(&expected[0], axis, l);
        const line indices = tensor_line(&expected[1], axis, l);
        made.in = tensor_line(&data->inputs[0], axis, l);
        choose_line(&made, tensor_line(&observed[1], axis, l), indices);
        for (int64_t i = 0; i < indices.length; i++) {
            line_set_integer(indices, i, (uint64_t)chosen[i]);
            line_move(values, i, made.in, chosen[i]);
        }
    }
}
