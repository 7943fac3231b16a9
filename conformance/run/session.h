/* One run of `seam check`, in the supervisor: feed cases to workers, and record what comes back. */
#ifndef SEAM_CONFORMANCE_RUN_SESSION_H
#define SEAM_CONFORMANCE_RUN_SESSION_H

#include "conformance/expectations.h"
#include "conformance/plan/plan.h"
#include "harness/core/conclusion.h"
#include "harness/supervisor/impl_set.h"

/* A case to run: one that is generated, or one that is stored in `folder`. */
typedef struct queued_case {
    test_case test; /* of a vector, only the request */
    char *id;
    const char *folder;
} queued_case;

/* Which cases a run is about. */
typedef struct selection {
    plan_spec plan;
    bool has_seed;
    double duration;     /* of the deep suite */
    double budget;       /* in seconds for each implementation, or 0 */
    uint64_t ops;        /* a bit for each; 0 means all */
    GPtrArray *terms;    /* from --match, */
    GPtrArray *matches;  /* and their texts */
    GArray *listed;      /* of queued_case: from --case and --vectors, in place of a suite */
    GPtrArray *folders;  /* of the vectors, */
    uint64_t contents;   /* a digest of their files, */
    GPtrArray *warnings; /* and what is odd about them */
} selection;

selection selection_new(void);
void selection_clear(selection *chosen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(selection, selection_clear)

bool selection_add_ops(selection *chosen, const char *names, GError **error);
bool selection_add_match(selection *chosen, const char *text, GError **error);
bool selection_add_case(selection *chosen, const char *id, GError **error);
bool selection_add_vectors(selection *chosen, const char *root, GError **error);
bool selection_has_op(const selection *chosen, int op);

/* Hands out the cases of one implementation, planning one operation at a time. */
typedef struct case_iterator {
    const selection *selection;
    const checker *checker;
    const impl *impl; /* may be NULL */
    worker *idle;
    bool has_hung;   /* on a question of the planner's */
    GArray *planned; /* of planned_case */
    guint next;
    int64_t given; /* of this operation's cases that the plug-in should accept */
    int64_t step;  /* how many operations have been planned */
    int64_t end,
        op_end; /* of the deep suite or the budget, and of this operation's share of that */
    bool has_run_out_of_time;
} case_iterator;

/* The planner may put questions to the idle worker. The caller frees the case's id. */
bool case_iterator_next(case_iterator *cases, worker *idle, queued_case *next);

/* Whether the operation is selected, and is not one that the plug-in leaves out. */
bool case_iterator_has_op(const case_iterator *cases, int op);

/* From 0 to 1. */
double case_iterator_progress(const case_iterator *cases);
void case_iterator_clear(case_iterator *cases);

/* A failure, kept for the diagnosis. */
typedef struct failure {
    char *id;
    char *message;             /* NULL past the first many */
    const queued_case *listed; /* if it is a vector */
    const rule *expected;
    case_status status;
    bool is_flaky;
} failure;

/* One implementation's share of the run. */
typedef struct impl_run {
    impl *impl;
    worker *spare; /* open and idle, or NULL */
    case_iterator cases;
    bool is_drained;
    tally tallies[MAX_OPERATIONS][SEAM_TYPE_COUNT];
    const rule *first_rules[MAX_OPERATIONS][SEAM_TYPE_COUNT]; /* that expected a failure */
    coverage coverage[MAX_OPERATIONS];
    GPtrArray *passes[MAX_OPERATIONS]; /* their ids, if the session keeps them */
    GArray *postponed;                 /* of queued_case, for which no worker could be opened */
    size_t files_journalled;           /* of the implementation's build */
    GArray *failures[MAX_OPERATIONS];
    GPtrArray *causes;
    evidence *evidence;
    GHashTable *finished; /* digests of the ids that an earlier run recorded */
    int crash_counts[MAX_OPERATIONS], recent_crash_counts[MAX_OPERATIONS];
} impl_run;

tally impl_run_op_tally(const impl_run *share, int op);
tally impl_run_tally(const impl_run *share);

typedef struct session {
    /* Set by the caller. */
    selection *selection;
    worker_setup setup;
    int jobs;
    bool fails_fast, resumes, keeps_passes;
    bool may_restart; /* if there is a file to resume, but of another plan or build */
    const char *out_path;
    const char *rules_path, *rules_text;
    GPtrArray *rules;
    void (*on_progress)(const struct session *run);
    void (*on_first_failure)(const impl_run *by, const queued_case *failed, const verdict *outcome);

    impl_set impl_set;
    impl_run *impl_runs;
    int impl_count;
    int out;         /* a descriptor, or -1 */
    int spared;      /* a finished run's file, which `out` stands in for until a case runs; or -1 */
    char *set_aside; /* the new name of an unfinished run that was at `out_path`, or NULL */
    int64_t recorded, kept_failures, started;
    int64_t resumed;      /* how many verdicts were kept from an earlier run */
    bool has_stopped;     /* at a failure, by --fail-fast */
    bool ran_out_of_time; /* a time budget left cases unrun */
    char *blame;          /* what went wrong with the reference or the machine, and ended the run */
    conclusion conclusion;
    GPtrArray *notes;
} session;

/* Opens the implementations, which it takes, and the results file. */
bool session_open(session *run, GPtrArray *impls, GError **error);

/* Runs every case. False if the run could not finish; what did finish is in the file. */
bool session_run(session *run, GError **error);

/* Reaches `conclusion`. `broken_off` is why session_run could not finish, or NULL. */
void session_conclude(session *run, const char *broken_off);

/* Writes the causes and the end record. */
bool session_write_end(session *run, GError **error);

void session_clear(session *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(session, session_clear)

/* The case that an id of this run names. It borrows the id. */
bool session_find_case(const session *run, const char *id, queued_case *found);

/* What terms are matched against. */
subject session_subject(const impl_run *by, const queued_case *done);

/* Counts a finished case, and returns the rule that expects its failure, if any. */
const rule *session_count(session *run, impl_run *by, const queued_case *done,
                          const verdict *outcome);

#endif
