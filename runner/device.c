#include "runner/device.h"

static char private_note[SLOT_NOTE_SIZE];
static char *slot_note = private_note;

void device_note_slots_in(char *note) { slot_note = note; }
void device_enter(const char *slot) { g_strlcpy(slot_note, slot, SLOT_NOTE_SIZE); }
void device_leave(void) { slot_note[0] = '\0'; }

static char *copy_message(const device *of) {
    device_enter("message");
    const char *message = of->plugin->message ? of->plugin->message(of->state) : NULL;
    char *copy = g_strdup(message ? message : "");
    device_leave();
    return copy;
}

bool device_accept(const device *of, const char *slot, seam_status status, verdict *outcome) {
    device_leave();
    if (status == SEAM_OK) return true;
    g_autofree char *message = copy_message(of);
    const char *colon = *message ? ": " : "";
    if (status == SEAM_OUT_OF_MEMORY) {
        return verdict_set(outcome, STATUS_SKIPPED, "out of memory in %s%s%s", slot, colon,
                           message);
    }
    if (status == SEAM_DEVICE_LOST || status == SEAM_NO_DEVICE) {
        outcome->spoils_worker = true;
        return verdict_set(outcome, STATUS_FAIL, "the device was lost in %s%s%s", slot, colon,
                           message);
    }
    return verdict_set(outcome, STATUS_FAIL, "%s returned an error%s%s", slot, colon, message);
}

bool device_supports(const device *of, const seam_call *call, verdict *outcome) {
    device_enter("supports");
    const bool supports = of->plugin->supports(of->state, call);
    device_leave();
    if (supports || outcome == NULL) return supports;
    g_autofree char *reason = copy_message(of);
    return verdict_set(outcome, STATUS_UNSUPPORTED, "%s", *reason ? reason : NO_REASON_GIVEN);
}

bool device_run(const device *of, const seam_call *call, verdict *outcome) {
    device_enter("run");
    return device_accept(of, "run", of->plugin->run(of->state, call), outcome);
}

bool device_synchronize(const device *of, verdict *outcome) {
    if (of->plugin->synchronize == NULL) return true;
    device_enter("synchronize");
    return device_accept(of, "synchronize", of->plugin->synchronize(of->state), outcome);
}

bool device_allocate(const device *of, size_t bytes, void **memory, verdict *outcome) {
    void *made = NULL;
    device_enter("allocate");
    if (!device_accept(of, "allocate", of->plugin->allocate(of->state, bytes, &made), outcome)) {
        return false;
    }
    *memory = made;
    return made || verdict_set(outcome, STATUS_FAIL, "allocate succeeded but gave NULL");
}

bool device_upload(const device *of, void *memory, size_t offset, const void *host, size_t bytes,
                   verdict *outcome) {
    device_enter("upload");
    return device_accept(of, "upload", of->plugin->upload(of->state, memory, offset, host, bytes),
                         outcome);
}

bool device_download(const device *of, void *host, void *memory, size_t offset, size_t bytes,
                     verdict *outcome) {
    device_enter("download");
    return device_accept(of, "download",
                         of->plugin->download(of->state, host, memory, offset, bytes), outcome);
}

bool device_scratch_size(const device *of, const seam_call *call, size_t *bytes, verdict *outcome) {
    device_enter("scratch_size");
    *bytes = of->plugin->scratch_size ? of->plugin->scratch_size(of->state, call) : 0;
    device_leave();
    return *bytes <= (size_t)1 << 40 ||
           verdict_set(outcome, STATUS_FAIL, "scratch_size asked for %zu bytes", *bytes);
}

bool device_adopt(const device *of, void *host, size_t bytes, void **memory) {
    void *made = NULL;
    device_enter("adopt");
    const bool adopted =
        of->plugin->adopt && of->plugin->adopt(of->state, host, bytes, &made) == SEAM_OK;
    device_leave();
    if (adopted) *memory = made;
    return adopted;
}

void device_release(const device *of, void *memory) {
    device_enter("release");
    of->plugin->release(of->state, memory);
    device_leave();
}
