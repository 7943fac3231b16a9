/* The device's memory. Every allocation and variable is a region with unused addresses around it,
 * so that an access which leaves one does not land in another.
 *
 * The addresses of device memory are made up, and are never used twice. So they are the same in
 * every run, a use after a free is always seen, and the host crashes on them as it would with a
 * GPU. */
#ifndef SEAM_PTX_MEMORY_H
#define SEAM_PTX_MEMORY_H

#include "emulator/ptx/machine/names.h"

/* Where the state spaces lie among generic addresses. */
#define WINDOW_BYTES (UINT64_C(1) << 40)
#define SHARED_WINDOW (32 * WINDOW_BYTES)
#define LOCAL_WINDOW (33 * WINDOW_BYTES)
#define PARAM_WINDOW (34 * WINDOW_BYTES)
#define DEVICE_START (35 * WINDOW_BYTES)

#define DEVICE_BYTES (UINT64_C(16) << 30)

/* What unset memory holds: a NaN as a float or a double, and a wild integer. */
#define POISON UINT64_C(0xFFF7A5C3FFF7A5C3)

enum { MOST_SHARED_BYTES = 163 << 10, SHARED_SPACING = 512 << 10, MOST_SHARED_VARIABLES = 4000 };

static inline uint32_t shared_variable_address(uint32_t number) {
    return (number + 1) * SHARED_SPACING;
}

/* Says of one byte whether it is set, and if not, why. checks/unset.h has the other values. */
typedef uint16_t mark;
enum { MARK_SET, MARK_NEVER_WRITTEN };

typedef enum region_kind {
    REGION_DEVICE,
    REGION_MANAGED, /* the host can use these three */
    REGION_PINNED,
    REGION_BORROWED,
    REGION_SHARED,
    REGION_PRIVATE, /* local memory and parameters */
} region_kind;

typedef struct region {
    uint64_t address, size;
    uint64_t first, end; /* the bytes that may be accessed */
    uint8_t *bytes;
    mark *marks;       /* NULL if every byte is set */
    mark *spare_marks; /* all MARK_SET, and kept because fresh pages are slow */
    region_kind kind;
    const char *name;
    bool is_variable, is_freed;
    bool holds_unset_results;
    struct race_page *race_pages; /* valid during the launch numbered `race_launch` */
    uint64_t race_launch;
    host_site made_at, freed_at;
} region;

typedef enum contents { CONTENTS_UNSET, CONTENTS_ZERO } contents;

/* NULL if there is no room. */
region *memory_allocate(uint64_t size, region_kind kind, contents initial);

/* Makes the host's own bytes a region. NULL if they overlap one. */
region *memory_borrow(void *start, uint64_t size);

/* A freed region is remembered for a while, for reports. */
void memory_free(region *allocation);
void memory_forget(region *allocation);
void memory_forget_old(void); /* never during a launch, which holds pointers to regions */
void memory_free_all(void);   /* but for variables */

/* The region that holds the address, freed or not; or NULL. */
region *memory_find(uint64_t address);

/* The region that an address most likely strayed from, or NULL if none is near. */
region *memory_nearest(uint64_t address);

/* The live regions that overlap these bytes or, with `size` of UINT64_MAX, lie above them. */
GPtrArray *memory_overlapping(uint64_t address, uint64_t size);

uint64_t memory_bytes_in_use(void);

/* Whether it is among the made-up addresses, allocated or not. */
bool is_device_address(uint64_t address);

static inline bool region_holds(const region *r, uint64_t offset, uint64_t size) {
    return offset >= r->first && offset <= r->end && size <= r->end - offset;
}

/* Such as "4 bytes past the end of an allocation of 400 bytes". */
char *region_describe_stray(const region *r, uint64_t address, uint64_t size);

/* Appends lines for where it was allocated and freed. */
void region_append_history(GString *report, const region *r);

void region_set_marks(region *r, uint64_t offset, uint64_t size, mark value);
void fill_with_poison(uint8_t *bytes, uint64_t size);

#endif
