/* Every number that changes speed and never a result. */
#ifndef OPENMP_TUNING_H
#define OPENMP_TUNING_H

#include <stdint.h>

enum {
    CACHE_LINE = 64,
    TILE_BYTES = 4096,        /* the unit of work: a few tiles fit in the first-level cache */
    CHUNK_BYTES = 128 << 10,  /* what a thread reads twice: two chunks fit in the second level */
    BLOCK_BYTES = 256 << 10,  /* the longest line that softmax and normalize keep in the cache */
    BLOCK_LINES = 1024,       /* the most lines that they work on at once */
    EQUAL_CHUNK_TILES = 1024, /* between looks at whether another thread has found a difference */
    PREFETCH_BYTES = 8192,    /* how far a streaming loop asks ahead */
    READ_STREAMS = 8,         /* prefetchers run only so far ahead of one, so several read faster */
    RELAY_SPINS = 4000, /* about a microsecond of waiting, before the core is offered to others */
    SHORT_COPY_BYTES = 512,   /* longer copies are left to memcpy */
    STREAM_LEAST_BYTES = 512, /* shorter writes go through the cache */

    LONG_LINE = 32,      /* shorter lines are folded side by side, one in each lane */
    WIDE_PANEL = 8,      /* fewer lines than this make a poor set of lanes */
    LONG_RUN = 5,        /* from this mean length, runs are folded one by one */
    SUM_RUNS_LEAST = 16, /* a shorter line would be all padding in the loop for 32-bit sums */
    EVEN_SHARES = 4,     /* with this many jobs per thread, none need be split */
    ARG_ROUNDS = 32,     /* arg_reduce reads one such part of a line twice */
    ARG_BLOCK_ROWS = 16, /* and settles this many rows of columns before it updates their leaders */

    TRANSPOSE_RUNS = 8, /* a box is written in runs of a tile over this */

    TOP_K_LANE_RANKS = 16,  /* the most that lines ranked side by side keep, */
    TOP_K_LANE_WORK = 1024, /* and the most steps, length times k, if they lie along memory */

    LONG_SLICE = 8,  /* from this many elements for one index, slices are moved whole */
    INDEX_LEAD = 32, /* how many cells ahead gather and scatter prefetch, */
    SLICE_LEAD = 8,  /* or how many slices */
    SCATTER_COPY_BYTES = 1 << 20, /* the most cells that each thread has a copy of */
    HOT_SLOTS = 256, /* in a thread's table of the cells that it hits; a power of two */
    HOT_WAYS = 8,    /* partial results for each of them */

    GRADIENT_BAND_ROWS = 30,   /* with its two neighbours, two cache lines of a transposed image */
    GRADIENT_BAND_TILES = 256, /* wider rows are gathered tile by tile instead */

    HISTOGRAM_WAYS = 8,               /* copies of a small table, so that equal samples overlap */
    HISTOGRAM_SMALL_BINS = 1024,      /* the most that are copied so */
    HISTOGRAM_PRIVATE_BINS = 1 << 18, /* the most that a thread counts apart from the others */

    SORT_DIGIT_BITS = 11,     /* three passes for 32 bits, with counters in the first-level cache */
    SORT_BUCKET = 1024,       /* a partition aims for buckets no smaller than this */
    SORT_FAR_BYTES = 1 << 20, /* a pass over more than this prefetches its targets */
    SORT_BY_RANK = 32,        /* up to this many keys, comparing all pairs beats a radix pass */
    SORT_SPARE_BITS = 5,      /* beyond log2(n): leaves one key in 32 tied with its neighbour */

    /* The time that a byte takes, in units of the time to copy it. */
    HASH_COST = 2,
    HISTOGRAM_COST = 4,
    RESCALING_COST = 2,
    SORT_COST = 16,

    INDEX_COST = 16,  /* the time that an index takes, in bytes copied */
    SEGMENT_COST = 16 /* and a segment, in rows folded */
};

/* Whether a tile is best gathered in bursts from READ_STREAMS places. That is so on Zen 3, but
 * halves the speed of Zen 5, for which the instruction set stands in. */
#ifdef __AVX512F__
#define READS_IN_BURSTS false
#else
#define READS_IN_BURSTS true
#endif

/* What differs between launch variants. */
typedef struct tuning {
    int64_t thread_bytes;  /* the least work that is worth a thread; 0 starts them all */
    int64_t tile_bytes;    /* a power of two, at most TILE_BYTES */
    int64_t block_bytes;   /* a power of two, at most BLOCK_BYTES */
    int64_t relay_laps;    /* the fewest chunks per thread that a shared line is cut into */
    int64_t stream_bytes;  /* outputs from this size on bypass the cache */
    int64_t pattern_share; /* histogram counts bit patterns from this many samples per 16 of them */
    int64_t sort_bytes;    /* longer ranges are partitioned before they are sorted */
} tuning;

static const tuning TUNED_FOR_SPEED = {.thread_bytes = 96 << 10,
                                       .tile_bytes = TILE_BYTES,
                                       .block_bytes = BLOCK_BYTES,
                                       .relay_laps = 1,
                                       .stream_bytes = 16 << 20,
                                       .pattern_share = 32,
                                       .sort_bytes = 384 << 10};

/* Sends small inputs down the paths that large ones take. */
static const tuning TUNED_FOR_CHECKS = {.thread_bytes = 0,
                                        .tile_bytes = 1024,
                                        .block_bytes = 8192,
                                        .relay_laps = 2,
                                        .stream_bytes = 0,
                                        .pattern_share = 1,
                                        .sort_bytes = 2048};

#endif
