/* One run of `seam check`, in the supervisor: feed cases to workers, and record what comes back. */
#ifndef SEAM_CONFORMANCE_SESSION_H
#define SEAM_CONFORMANCE_SESSION_H

#include "conformance/expectations.h"
#include "conformance/plan/plan.h"
#include "runner/roster.h"

/* A case to run: one that is generated, or one that is stored in `folder`. */
typedef struct job {
    test_case test; /* of a vector, only the request */
    char *id;
    const char *folder;
} job;

/* Which cases a run is about. */
typedef struct selection {
    plan_spec plan;
    bool has_seed;
    double duration;    /* of the deep suite */
    unsigned ops;       /* a bit for each; 0 means all */
    GPtrArray *terms;   /* from --match, */
    GPtrArray *matches; /* and their texts */
    GArray *listed;     /* of job: from --case and --vectors, in place of a suite */
    GPtrArray *folders; /* of the vectors, */
    uint64_t contents;  /* and a digest of their files */
} selection;

selection selection_new(void);
void selection_clear(selection *of);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(selection, selection_clear)

bool selection_add_ops(selection *of, const char *names, GError **error);
bool selection_add_match(selection *of, const char *text, GError **error);
bool selection_add_case(selection *of, const char *id, GError **error);
bool selection_add_vectors(selection *of, const char *root, GError **error);
bool selection_has_op(const selection *of, int op);

/* Hands out the jobs of one implementation, planning one operation at a time. */
typedef struct feed {
    const selection *selection;
    const checker *checker;
    const impl *impl;          /* may be NULL */
    json_t *surveys[OP_COUNT]; /* each may be NULL */
    GArray *planned;
    guint next;
    int64_t step;     /* how many operations have been planned */
    int64_t deadline; /* of the deep suite */
} feed;

/* The caller frees the job's id. */
bool feed_next(feed *of, job *next);

/* From 0 to 1. */
double feed_progress(const feed *of);
void feed_clear(feed *of);

/* A failure, kept for the diagnosis. */
typedef struct failure {
    char *id;
    char *message;     /* NULL past the first many */
    const job *listed; /* if it is a vector */
    const rule *expected;
    case_status status;
    bool is_flaky;
} failure;

typedef struct tally {
    int64_t counts[STATUS_COUNT];
    int64_t expected; /* of the failures */
    const rule *first_rule;
} tally;

int64_t tally_failures(const tally *of);
int64_t tally_ran(const tally *of);
void tally_add(tally *to, const tally *more);

/* One implementation's share of the run. */
typedef struct lane {
    impl *impl;
    worker *spare; /* open and idle, or NULL */
    feed feed;
    bool is_drained;
    tally tallies[OP_COUNT][SEAM_TYPE_COUNT];
    char *reasons[OP_COUNT]; /* why the first case that was skipped did not run */
    char *first_decline;     /* the first reason given for an unsupported case */
    GArray *failures[OP_COUNT];
    GPtrArray *causes;
    evidence *evidence;
    GHashTable *finished; /* digests of the ids that an earlier run recorded */
    int strikes[OP_COUNT], recent_strikes[OP_COUNT];
} lane;

tally lane_op_tally(const lane *of, int op);
tally lane_tally(const lane *of);

typedef struct session {
    /* Set by the caller. */
    selection *selection;
    worker_setup setup;
    int jobs;
    bool fails_fast, resumes;
    const char *out_path;
    const char *rules_path, *rules_text;
    GPtrArray *rules;
    void (*on_progress)(const struct session *of);

    roster roster;
    lane *lanes;
    int lane_count;
    int out;         /* a descriptor, or -1 */
    char *set_aside; /* the new name of an unfinished run that was at `out_path`, or NULL */
    int64_t recorded, kept_failures, started;
    bool has_stopped; /* at a failure, by --fail-fast */
    GPtrArray *problems, *notes;
} session;

/* Opens the implementations, which it takes, and the results file. */
bool session_open(session *of, GPtrArray *impls, GError **error);

/* Runs every case. False if the run could not finish; what did finish is in the file. */
bool session_run(session *of, GError **error);

/* Weighs the expectations, and returns the exit status. */
int session_conclude(session *of);

/* Writes the causes and the end record. */
bool session_write_end(session *of, int exit_status, GError **error);

void session_clear(session *of);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(session, session_clear)

/* Counts a finished case, and returns the rule that expects its failure, if any. */
const rule *session_count(session *of, lane *by, const job *done, const verdict *outcome);

#endif
