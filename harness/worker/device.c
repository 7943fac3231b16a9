#include "harness/worker/device.h"

#include "harness/core/machine.h"
#include "harness/worker/definitions.h"
#include "harness/worker/float_mode.h"
#include "harness/worker/remarks.h"

#include <seam/tensor.h>

static bool is_call_small;

void device_enter(const char *slot) {
    g_strlcpy(own_note->slot, slot, SLOT_NOTE_SIZE);
    float_mode_use_plugins();
}

void device_enter_reference(const char *what) {
    device_enter(what);
    float_mode_use_default();
}

void device_leave(void) {
    float_mode_use_default();
    own_note->slot[0] = '\0';
    remarks_watch_lookups(false);
}

/* An input counts with its gaps, and a broadcast one as if it were written out. */
static double bytes_of(const DLTensor *tensors, int count) {
    double bytes = 0;
    for (const DLTensor *each = tensors; each < tensors + count; each++) {
        double elements = 1, span = 1;
        for (int axis = 0; axis < each->ndim; axis++) {
            elements *= (double)each->shape[axis];
            span += (double)(each->shape[axis] - 1) * (double)ABS(each->strides[axis]);
        }
        if (elements > 0) bytes += MAX(elements, span) * each->dtype.bits / 8;
    }
    return bytes;
}

static void enter_with_call(const device *dev, const char *slot, const seam_call *call) {
    is_call_small = !dev->is_timed && bytes_of(call->inputs, call->input_count) +
                                              bytes_of(call->outputs, call->output_count) <
                                          SMALL_CALL_BYTES;
    device_enter(slot);
    remarks_watch_lookups(!dev->is_timed);
}

bool device_lack_memory(const char *what, verdict *outcome) {
    const bool is_failure = is_call_small && !outcome->blames_machine;
    g_autofree char *limit = machine_describe_address_limit();
    return verdict_set(outcome, is_failure ? STATUS_FAIL : STATUS_SKIPPED, "%s%s%s%s",
                       is_failure ? "with tensors of under a megabyte, " : "", what,
                       limit ? ", under " : "", limit ? limit : "");
}

static char *copy_message(const device *dev) {
    device_enter("message");
    const char *message = dev->plugin->message ? dev->plugin->message(dev->state) : NULL;
    char *copy = g_strdup(message ? message : "");
    device_leave();
    return copy;
}

bool device_accept(const device *dev, const char *slot, seam_status status, verdict *outcome) {
    device_leave();
    if (status == SEAM_OK) return true;
    g_autofree char *message = copy_message(dev);
    const char *colon = *message ? ": " : "";
    if (host_python.claim && (int)status == BRIDGE_GAVE_UP)
        return verdict_set(outcome, STATUS_SKIPPED, "%s", message);
    if (status == SEAM_OUT_OF_MEMORY) {
        g_autofree char *what = g_strdup_printf("out of memory in %s%s%s", slot, colon, message);
        /* The buffers that a large case did get must not starve the small one after it. */
        outcome->spoils_worker |= !is_call_small && !dev->is_timed && strcmp(slot, "allocate") == 0;
        return device_lack_memory(what, outcome);
    }
    if (status == SEAM_DEVICE_LOST || status == SEAM_NO_DEVICE) {
        outcome->spoils_worker = true;
        return verdict_set(outcome, STATUS_FAIL, "the device was lost in %s%s%s", slot, colon,
                           message);
    }
    return verdict_set(outcome, STATUS_FAIL, "%s returned an error%s%s", slot, colon, message);
}

bool device_supports(const device *dev, const seam_call *call, verdict *outcome) {
    enter_with_call(dev, "supports", call);
    const bool supports = dev->plugin->supports(dev->state, call);
    device_leave();
    if (supports || outcome == NULL) return supports;
    g_autofree char *reason = copy_message(dev);
    return verdict_set(outcome, STATUS_UNSUPPORTED, "%s", *reason ? reason : NO_REASON_GIVEN);
}

bool device_run(const device *dev, const seam_call *call, verdict *outcome) {
    device_enter("run");
    remarks_watch_lookups(!dev->is_timed);
    return device_accept(dev, "run", dev->plugin->run(dev->state, call), outcome);
}

bool device_synchronize(const device *dev, verdict *outcome) {
    if (dev->plugin->synchronize == NULL) return true;
    device_enter("synchronize");
    return device_accept(dev, "synchronize", dev->plugin->synchronize(dev->state), outcome);
}

bool device_allocate(const device *dev, size_t bytes, void **memory, verdict *outcome) {
    void *made = NULL;
    device_enter("allocate");
    if (!device_accept(dev, "allocate", dev->plugin->allocate(dev->state, bytes, &made), outcome)) {
        return false;
    }
    *memory = made;
    return made || verdict_set(outcome, STATUS_FAIL, "allocate succeeded but gave NULL");
}

bool device_upload(const device *dev, void *memory, size_t offset, const void *host, size_t bytes,
                   verdict *outcome) {
    device_enter("upload");
    return device_accept(dev, "upload",
                         dev->plugin->upload(dev->state, memory, offset, host, bytes), outcome);
}

bool device_download(const device *dev, void *host, void *memory, size_t offset, size_t bytes,
                     verdict *outcome) {
    device_enter("download");
    return device_accept(dev, "download",
                         dev->plugin->download(dev->state, host, memory, offset, bytes), outcome);
}

bool device_scratch_size(const device *dev, const seam_call *call, size_t *bytes,
                         verdict *outcome) {
    enter_with_call(dev, "scratch_size", call);
    *bytes = dev->plugin->scratch_size ? dev->plugin->scratch_size(dev->state, call) : 0;
    device_leave();
    return *bytes <= (size_t)1 << 40 ||
           verdict_set(outcome, STATUS_FAIL, "scratch_size asked for %zu bytes", *bytes);
}

bool device_adopt(const device *dev, void *host, size_t bytes, void **memory) {
    void *made = NULL;
    device_enter("adopt");
    const bool adopted =
        dev->plugin->adopt && dev->plugin->adopt(dev->state, host, bytes, &made) == SEAM_OK;
    device_leave();
    if (adopted) *memory = made;
    return adopted;
}

void device_release(const device *dev, void *memory) {
    device_enter("release");
    dev->plugin->release(dev->state, memory);
    device_leave();
}
