#include "emulator/ptx/machine/settings.h"

/* Blocks start in order unless an option says otherwise, since CUB's scan relies on it. A look-back
 * leaves its first window of 32 only with 48 or more resident blocks. */
static schedule schedules[] = {
    {ORDER_FORWARD, ORDER_FORWARD, 4, 0},   {ORDER_REVERSE, ORDER_FORWARD, 1, 0},
    {ORDER_SHUFFLED, ORDER_FORWARD, 64, 0}, {ORDER_SHUFFLED, ORDER_FORWARD, 8, 0},
    {ORDER_FORWARD, ORDER_FORWARD, 2, 0},   {ORDER_REVERSE, ORDER_FORWARD, 48, 0},
    {ORDER_SHUFFLED, ORDER_FORWARD, 16, 0},
};
static const char *const order_names[] = {"forward", "reverse", "shuffled"};
static uint32_t current;

emulator_settings settings = {.schedule = {ORDER_FORWARD, ORDER_FORWARD, 4, 0},
                              .finds_races = true,
                              .finds_unset = true,
                              .names_host_lines = true,
                              .multiprocessors = 4};

static int find_word(const char *const *words, int count, const char *word) {
    while (--count >= 0 && g_ascii_strcasecmp(words[count], word) != 0) continue;
    return count;
}

/* Returns what the value should have been, or NULL. */
static const char *apply(const char *name, const char *value) {
    bool *toggle = strcmp(name, "races") == 0      ? &settings.finds_races
                   : strcmp(name, "unset") == 0    ? &settings.finds_unset
                   : strcmp(name, "replicas") == 0 ? &settings.has_replicas
                                                   : NULL;
    if (toggle != NULL) {
        const int is_on = find_word((const char *[]){"off", "on"}, 2, value);
        if (is_on < 0) return "on or off";
        *toggle = is_on;
    } else if (strcmp(name, "threads") == 0 || strcmp(name, "blocks") == 0) {
        const int wanted = find_word(order_names, G_N_ELEMENTS(order_names), value);
        if (wanted < 0) return "forward, reverse or shuffled";
        for (size_t i = 0; i < G_N_ELEMENTS(schedules); i++) {
            *(name[0] == 't' ? &schedules[i].threads : &schedules[i].blocks) = wanted;
        }
    } else {
        guint64 count;
        if (!g_ascii_string_to_unsigned(value, 10, 1, 1024, &count, NULL)) return "from 1 to 1024";
        if (name[0] == 'm') settings.multiprocessors = (int)count;
        for (size_t i = 0; name[0] == 'r' && i < G_N_ELEMENTS(schedules); i++)
            schedules[i].resident = count;
    }
    return NULL;
}

const char *settings_set(const char *name, const char *value) {
    static const char *const names[] = {"races",    "unset",           "threads",  "blocks",
                                        "resident", "multiprocessors", "replicas", NULL};
    static char problem[256];
    if (!g_strv_contains(names, name)) {
        g_snprintf(problem, sizeof problem,
                   "unknown option '%.60s' (the emulator takes races, unset, threads, blocks, "
                   "resident and multiprocessors)",
                   name);
        return problem;
    }
    const char *wanted = apply(name, value);
    settings_use_schedule(current, settings.schedule.seed);
    if (wanted == NULL) return NULL;
    g_snprintf(problem, sizeof problem, "%s=%.60s is not %s", name, value, wanted);
    return problem;
}

const char *settings_schedule_name(uint32_t index) {
    static char name[64];
    if (index >= G_N_ELEMENTS(schedules)) return NULL;
    const schedule *named = &schedules[index];
    g_snprintf(name, sizeof name, "threads=%s,blocks=%s,resident=%u", order_names[named->threads],
               order_names[named->blocks], named->resident);
    return name;
}

void settings_use_schedule(uint32_t index, uint64_t seed) {
    current = index % G_N_ELEMENTS(schedules);
    settings.schedule = schedules[current];
    settings.schedule.seed = seed;
}

unsigned blocks_per_multiprocessor(uint64_t threads, uint64_t shared_bytes) {
    if (threads == 0 || threads > MOST_BLOCK_THREADS) return 0;
    const uint64_t by_threads = MULTIPROCESSOR_THREADS / round_up(threads, 32);
    const uint64_t by_memory = MULTIPROCESSOR_SHARED_BYTES / (MIN(shared_bytes, UINT32_MAX) + 1024);
    return MIN(MIN(by_threads, by_memory), MULTIPROCESSOR_BLOCKS);
}
