#include "conformance/diagnose/cause.h"
void cause_free(cause *of) { g_free(of); }
void diagnose(session *of, const diagnosis_options *options) {
    for (lane *by = of->lanes; by < of->lanes + of->lane_count; by++)
        for (int op = 0; op < OP_COUNT; op++) {
            for (guint i = 0, shown = 0; i < by->failures[op]->len && shown < 3; i++) {
                const failure *f = &g_array_index(by->failures[op], failure, i);
                if (f->expected) continue;
                shown++;
                cause *c = g_new0(cause, 1);
                if (f->listed)
                    c->test = f->listed->test;
                else
                    case_parse(f->id, &c->test, NULL);
                c->id = f->id;
                c->message = f->message ? f->message : "";
                c->status = f->status;
                c->count = 1;
                c->is_flaky = f->is_flaky;
                c->where = g_ptr_array_new();
                c->pattern = g_string_new("");
                c->replay = g_strdup_printf("%s check --impl %s --case %s", options->command,
                                            by->impl->spec, f->id);
                g_ptr_array_add(by->causes, c);
            }
        }
}
