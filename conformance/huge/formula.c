#include "conformance/huge/formula.h"

#include "harness/core/random.h"

enum { MOST_STAIRS = 101, HEIGHTS = 100 };

/* Fills `size` bytes by repeating the `period` bytes that come before them. */
static void repeat(char *to, size_t period, size_t size) {
    for (size_t done = 0; done < size;) {
        const size_t part = MIN(period + done, size - done);
        memcpy(to + done, to - period, part);
        done += part;
    }
}

static void write_stretch(seam_type type, stretch s, int64_t count, char *to) {
    const size_t size = seam_type_size(type);
    const int64_t distinct = s.step == 0 ? 1 : count;
    if (type == SEAM_F32) {
        for (int i = 0; i < distinct; i++)
            ((float *)to)[i] = (float)s.value + (float)(i * (int)s.step);
    } else if (!seam_is_integer(type)) {
        for (int64_t i = 0; i < distinct; i++)
            number_store(type, to + i * size, (number){.real = (double)(s.value + i * s.step)});
    } else if (size == 4) {
        for (int64_t i = 0; i < distinct; i++)
            ((uint32_t *)to)[i] = (uint32_t)(s.value + i * s.step);
    } else {
        for (int64_t i = 0; i < distinct; i++)
            bits_store(type, to + i * size, s.value + i * s.step);
    }
    repeat(to + distinct * size, size, (count - distinct) * size);
}

/* Writes as much as one formula call or one copy gives, and returns how many elements that is. */
static int64_t write_piece(const sheet *lines, int64_t index, int64_t written, int64_t most,
                           char *to) {
    const int64_t column = index % lines->inner, k = index / lines->inner % lines->length;
    const int64_t line_index = index / lines->inner / lines->length * lines->inner + column;
    const int64_t lines_left = lines->lines_per_band - line_index % lines->lines_per_band;
    if (lines->inner == 1 && lines_left < lines->lines_per_band && written >= lines->length) {
        const int64_t count = MIN(most, lines_left * lines->length - k);
        const size_t size = seam_type_size(lines->type);
        repeat(to, lines->length * size, count * size);
        return count;
    }
    stretch s = lines->formula(
        &(site){lines->test, lines->main_length, line_index / lines->lines_per_band, k});
    int64_t count = MIN(s.end, lines->length) - k;
    if (lines->inner > 1) { /* the next elements belong to the next lines */
        count = MIN(lines->inner - column, lines_left);
        s.step = 0;
    }
    write_stretch(lines->type, s, MIN(count, most), to);
    return MIN(count, most);
}

void sheet_write(const sheet *lines, int64_t first, int64_t count, char *to) {
    const size_t size = seam_type_size(lines->type);
    for (int64_t done = 0; done < count;) {
        done += write_piece(lines, first + done, done, count - done, to + done * size);
    }
}

stairs stairs_at(int64_t length, int64_t k) {
    const int64_t width = (length + MOST_STAIRS - 1) / MOST_STAIRS, index = k / width;
    return (stairs){width, (length + width - 1) / width, index, index * width,
                    MIN((index + 1) * width, length)};
}

int64_t band_height(int64_t band) { return 2 + (int64_t)random_scale(random_at(0, band), HEIGHTS); }

stretch landmarks(const site *at) {
    const stairs s = stairs_at(at->length, at->k);
    return at->k < s.end - 1 ? level(1, s.end - 1) : level(band_height(at->band) + s.index, s.end);
}

int64_t landmarks_folded(const site *at, int64_t count) {
    const stairs s = stairs_at(at->length, count - 1);
    const int64_t passed = s.index + (count == s.end), height = band_height(at->band);
    if (request_is(&at->test->request, "combine", "sum")) {
        return count - passed + passed * height + passed * (passed - 1) / 2;
    }
    return passed == 0 ? 1 : height + passed - 1;
}

stretch landmarks_scanned(const site *at) {
    return (stretch){landmarks_folded(at, at->k + 1),
                     request_is(&at->test->request, "combine", "sum"), landmarks(at).end};
}

bool pattern_is(const test_case *test, const char *word) {
    const setting_spec spec = test->request.op->settings[SET_PATTERN];
    return strcmp(spec.words[test->settings[SET_PATTERN]], word) == 0;
}

int64_t run_width(const site *at) {
    if (pattern_is(at->test, "one")) return at->length;
    return pattern_is(at->test, "unique") ? 1 : stairs_at(at->length, 0).width;
}

stretch run_numbers(const site *at) {
    const int64_t width = run_width(at), run = at->k / width;
    return width == 1 ? (stretch){run, 1, at->length} : level(run, (run + 1) * width);
}

stretch second_of_pair(const site *at) {
    const bool differs = at->k == at->length - 1 && pattern_is(at->test, "last");
    return differs ? constant(0) : landmarks(at);
}
