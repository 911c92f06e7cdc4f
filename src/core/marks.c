#include "core/marks.h"

#include <stdlib.h>
#include <string.h>

/* The lock on refusals guards this list, and the texts of all marks. */
static struct storage *suspects;

/* The text of a mark for whose own message the host had no memory. */
static char untold[] = "a call was refused, and the host had no memory to keep its message";

/* What stands between an operand's name and the text of its mark. */
static const char STALE_WORDS[] = " is stale, since an earlier call was refused: ";

fpa_status_t fpi_check_mark(const char *name, const struct storage *storage, enum stale_mark mark)
{
    fpi_lock_refusals();
    const char *text = storage->stale[mark];
    if (text) fpi_set_cause("%s%s%s", name, STALE_WORDS, text);
    fpi_unlock_refusals();
    return text ? FPA_ESTALE : FPA_OK;
}

/* The text of a new mark. If the call was refused for a stale operand, even on another rank, the cause ends with the
 * message of the original refusal, and the new mark keeps just that. */
static char *new_text(const char *call, fpa_status_t status)
{
    const char *passed = status == FPA_ESTALE ? strstr(fpi_cause(), STALE_WORDS) : NULL;
    char *text = NULL;
    const int length =
        passed ? asprintf(&text, "%s", passed + strlen(STALE_WORDS)) : asprintf(&text, "%s: %s", call, fpi_cause());
    return length < 0 ? untold : text;
}

void fpi_set_mark(const char *call, fpa_status_t status, struct storage *storage, enum stale_mark mark)
{
    fpi_lock_refusals();
    if (!storage->stale[mark]) storage->stale[mark] = new_text(call, status);
    fpi_unlock_refusals();
}

void fpi_add_suspect(struct storage *storage)
{
    fpi_lock_refusals();
    if (!atomic_exchange(&storage->is_suspect, true)) {
        storage->next_suspect = suspects;
        suspects = storage;
    }
    fpi_unlock_refusals();
}

void fpi_set_marks_of_suspects(const char *call, fpa_status_t status)
{
    fpi_lock_refusals();
    for (struct storage *storage = suspects; storage; storage = storage->next_suspect)
        if (!storage->stale[STALE_VALUES]) storage->stale[STALE_VALUES] = new_text(call, status);
    fpi_unlock_refusals();
}

void fpi_lift_mark(struct storage *storage, enum stale_mark mark)
{
    if (!fpi_has_mark(storage, mark)) return;
    fpi_lock_refusals();
    char *text = atomic_exchange(&storage->stale[mark], NULL);
    fpi_unlock_refusals();
    if (text != untold) free(text);
}

void fpi_lift_marks(struct storage *storage)
{
    if (storage->is_suspect) {
        fpi_lock_refusals();
        struct storage **link = &suspects;
        while (*link && *link != storage) link = &(*link)->next_suspect;
        if (*link) *link = storage->next_suspect;
        storage->is_suspect = false;
        fpi_unlock_refusals();
    }
    fpi_lift_mark(storage, STALE_VALUES);
    fpi_lift_mark(storage, STALE_FORM);
}
