/* The arithmetic of reduce, scan and their relatives: thirteen associative operators on dense
 * tiles. codec.h maps every type, `combine` and NaN rule onto one of them. */
#ifndef OPENMP_MONOID_H
#define OPENMP_MONOID_H

#include "blocks/lookahead.h"

/* A value of any accumulator type. A complex one has two parts. */
typedef union element {
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
    char bytes[16];
} element;

/* Scans each column of a tile. */
typedef struct scan_request {
    void *to; /* may be `from` */
    const void *from;
    int64_t rows;
    int64_t columns;
    void *carry;       /* a row: the result so far, `start` included. It is brought up to date. */
    const void *start; /* a row: what the carry becomes when a run ends */
    const uint8_t *tails; /* a bit for each row that ends a run, or NULL for no runs */
    bool exclusive;
    bool stream; /* for a single column only */
    lookahead ahead;
} scan_request;

/* Folds each run of a single column, onto the carry for the first and onto `start` for the rest.
 * `ends` holds the row after each of them, and then `rows`: the run left open is the next carry. */
typedef void run_folder(const scan_request *request, const uint16_t *ends, int64_t runs);

/* A run_folder's tile holds one window of elements at least, and this many runs at most. */
enum { RUN_WINDOW = VECTOR_BYTES, MAX_LONG_RUNS = TILE_BYTES / 2 / LONG_RUN };

typedef struct monoid {
    element identity;
    bool commutes;
    /* Combines each column of a tile into its element of the row `total`, from the right. */
    void (*fold)(void *total, const void *tile, int64_t rows, int64_t columns);
    /* The same for rows that start `pitch` elements apart. */
    void (*fold_columns)(void *total, const void *tile, int64_t rows, int64_t columns,
                         int64_t pitch);
    /* Combines each of some lines, which start `pitch` elements apart, into its element of `total`.
     * What lies up to a vector past those elements is overwritten. */
    void (*fold_lines)(void *total, const void *tile, int64_t lines, int64_t length, int64_t pitch);
    void (*scan)(const scan_request *request);
    run_folder *fold_runs; /* NULL if the operator does not commute */
} monoid;

typedef enum monoid_kind {
    ADD_INTEGERS,
    ADD_FLOATS,
    MULTIPLY_INTEGERS,
    MULTIPLY_FLOATS,
    GREATEST_SIGNED,
    LAST_NONZERO
} monoid_kind;

/* `size` is 4 or 8 bytes, or 2 for GREATEST_SIGNED. */
const monoid *monoid_of(monoid_kind kind, int64_t size) PER_LEVEL(monoid_of);

#endif
