#include "gpu/driver/selection.h"

#include <string.h>

#include "gpu/driver/attributes.h"
#include "gpu/driver/libcuda.h"
#include "gpu/driver/nvrtc.h"

/* Adds this thread's cause to the reasons. */
static void leave_out(struct selection *selection, const struct selected *one)
{
    const size_t used = strlen(selection->left_out);
    (void)snprintf(selection->left_out + used, sizeof selection->left_out - used, "%sCUDA device %d (%s): %s",
                   used ? "; " : "", one->handle, one->card.name, fpi_cause());
}

static fpa_status_t examine(int ordinal, struct selected *one)
{
    int mode;
    *one = (struct selected){.handle = ordinal};
    FPI_TRY(fpi_libcuda_check(fpi_libcuda.device_get(&one->handle, ordinal), "find the card"));
    FPI_TRY(fpi_query_card(one->handle, &one->card));
    FPI_TRY(fpi_query_attribute(one->handle, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, &mode));
    if (mode == CU_COMPUTEMODE_PROHIBITED) return FPI_FAIL(FPA_EDEVICE, "its compute mode is Prohibited");
    return fpi_check_oldest_architecture(one->card.architecture);
}

/* Takes the cards that some compiler could serve. `is_absent` tells a machine without a GPU from a fault. */
static fpa_status_t list_cards(struct selection *selection, bool *is_absent)
{
    int count = 0;
    *is_absent = fpi_libcuda_version() == 0;
    FPI_TRY(fpi_libcuda_load());
    CUresult result = fpi_libcuda.init(0);
    if (result == CUDA_SUCCESS) result = fpi_libcuda.device_count(&count);
    if (result == CUDA_SUCCESS && count == 0) result = CUDA_ERROR_NO_DEVICE;
    *is_absent = result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_STUB_LIBRARY;
    FPI_TRY(fpi_libcuda_check(result, "start CUDA"));

    for (int ordinal = 0; ordinal < count && selection->count < MOST_CARDS; ordinal++) {
        struct selected *one = &selection->cards[selection->count];
        if (examine(ordinal, one) == FPA_OK)
            selection->count++;
        else
            leave_out(selection, one);
    }
    return FPA_OK;
}

static void keep_served_cards(struct selection *selection)
{
    int architectures[MOST_CARDS] = {0};
    const int count = selection->count;
    for (int i = 0; i < count; i++) architectures[i] = selection->cards[i].card.architecture;
    fpi_nvrtc_choose(architectures, count);

    selection->count = 0;
    for (int i = 0; i < count; i++) {
        if (fpi_nvrtc_check_card(architectures[i]) == FPA_OK)
            selection->cards[selection->count++] = selection->cards[i];
        else
            leave_out(selection, &selection->cards[i]);
    }
}

fpa_status_t fpi_select_cards(struct selection *selection)
{
    bool is_absent = false;
    const fpa_status_t status = list_cards(selection, &is_absent);
    if (status != FPA_OK) {
        if (!is_absent) (void)snprintf(selection->left_out, sizeof selection->left_out, "%s", fpi_cause());
        return status;
    }
    if (selection->count > 0) keep_served_cards(selection);
    return selection->count > 0 ? FPA_OK : FPI_FAIL(FPA_EDEVICE, "%s", selection->left_out);
}
