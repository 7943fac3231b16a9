/* One run is a plain scan. Otherwise each run opens with its maximum, which is lower than the one
 * before, so both a lost carry and a missed head show. */
#include "conformance/huge/closed_form.h"

static stretch running_maximum(const site *at) {
    const stairs s = stairs_at(at->length, at->k);
    return level(band_height(at->band) + s.count - s.index, s.end);
}

static stretch values(const site *at) {
    if (pattern_is(at->test, "one")) return landmarks(at);
    const stairs s = stairs_at(at->length, at->k);
    return at->k == s.begin ? level(running_maximum(at).value, at->k + 1) : level(1, s.end);
}

static stretch scanned(const site *at) {
    return pattern_is(at->test, "one") ? landmarks_scanned(at) : running_maximum(at);
}

static const char *const ids[] = {
    "scan_by_key/i32+u8/" PAST_2_25 "/combine=sum/keys=one",
    "scan_by_key/i32+u8/" PAST_2_31 "/combine=max/keys=period",
    "scan_by_key/i32+u8/" SQUARE "/combine=max,axis=0/keys=period",
    "scan_by_key/i32+f16/" MANY_ROWS "/combine=max,axis=1,in_place=values/keys=period",
    NULL,
};

const closed_form closed_form_scan_by_key = {ids, .inputs = {run_numbers, values},
                                             .outputs = {scanned}};
