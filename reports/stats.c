#include "reports/stats.h"

#include <math.h>
#include <stdint.h>

/* Above this many pairs of samples the normal approximation is good, and counting is slow. */
enum { MOST_EXACT_PAIRS = 625 };

/* P(U <= u) for samples of m and n. The number of orderings with each U is a coefficient of the
   Gaussian binomial: the product over i of (1 - q^(n+i)) / (1 - q^i). */
static double exact_tail(guint m, guint n, guint u) {
    double ways[MOST_EXACT_PAIRS + 1] = {1}, orderings = 1, tail = 0;
    for (guint i = 1; i <= m; i++) {
        for (guint k = u; k >= n + i; k--) ways[k] -= ways[k - n - i];
        for (guint k = i; k <= u; k++) ways[k] += ways[k - i];
        orderings = orderings * (n + i) / i;
    }
    for (guint k = 0; k <= u; k++) tail += ways[k];
    return tail / orderings;
}

double report_p_slower(const GArray *slow, const GArray *fast, double factor) {
    uint64_t contrary = 0;
    for (guint i = 0; i < slow->len; i++)
        for (guint j = 0; j < fast->len; j++)
            contrary += g_array_index(slow, double, i) <= factor * g_array_index(fast, double, j);

    double pairs = (double)slow->len * fast->len;
    if (pairs <= MOST_EXACT_PAIRS) return exact_tail(slow->len, fast->len, (guint)contrary);
    double deviation = sqrt(pairs * (slow->len + fast->len + 1) / 12);
    return erfc((pairs / 2 - (double)contrary - 0.5) / deviation / G_SQRT2) / 2;
}

double report_discovery_limit(GArray *p_values, double rate) {
    samples_sort(p_values);
    for (guint rank = p_values->len; rank > 0; rank--) {
        double p = g_array_index(p_values, double, rank - 1);
        if (p <= rate * rank / p_values->len) return p;
    }
    return -1;
}
