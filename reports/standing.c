#include "reports/standing.h"

#include "reports/stats.h"

#include <math.h>

static const double P_VALUE = 0.05;

/* Two processes that run the same code differ by this much, however often they are timed. */
static const double LEVEL_RATIO = 1.05;

/* Past this, "level" would be a claim too, and not just the lack of one. */
static const double APART_RATIO = 1.25;

report_standing report_standing_of(const report_timing *subject, const report_timing *other) {
    if (report_timing_is_doubtful(subject) || report_timing_is_doubtful(other))
        return STANDING_NOISY;
    const bool is_behind = subject->seconds > other->seconds;
    const report_timing *slow = is_behind ? subject : other, *fast = is_behind ? other : subject;
    const double ratio = slow->seconds / fast->seconds;
    if (ratio < LEVEL_RATIO) return STANDING_LEVEL;
    if (report_p_slower(slow->samples, fast->samples, 1) <= P_VALUE)
        return is_behind ? STANDING_SLOWER : STANDING_FASTER;
    return ratio < APART_RATIO ? STANDING_LEVEL : STANDING_UNSETTLED;
}

report_phrase report_ratio(double ratio) {
    if (ratio >= 9.95) return report_count((uint64_t)fmin(round(ratio), 1e18));
    report_phrase words;
    g_ascii_formatd(words.text, sizeof words.text, ratio < 1.195 ? "%.2f" : "%.2g", ratio);
    return words;
}

report_phrase report_standing_words(const report_timing *subject, const report_timing *other) {
    const report_standing found = report_standing_of(subject, other);
    if (found == STANDING_LEVEL) return (report_phrase){"level"};
    if (found == STANDING_NOISY) return (report_phrase){"too noisy to say"};
    const double ratio = subject->seconds / other->seconds;
    report_phrase words;
    g_snprintf(words.text, sizeof words.text, "%s%s times %s",
               found == STANDING_UNSETTLED ? "perhaps " : "",
               report_ratio(fmax(ratio, 1 / ratio)).text, ratio > 1 ? "slower" : "faster");
    return words;
}
