/* The stale marks that refused calls leave on a storage. Each holds the refusal's message. api/stale.h says when they
 * are set. */
#ifndef FPA_CORE_MARKS_H
#define FPA_CORE_MARKS_H

#include "core/array.h"

/* If the storage has that mark, fails with FPA_ESTALE and a message that names the operand and quotes the refusal. */
fpa_status_t fpi_check_mark(const char *name, const struct storage *storage, enum stale_mark mark);

static inline bool fpi_has_mark(const struct storage *storage, enum stale_mark mark)
{
    return atomic_load_explicit(&storage->stale[mark], memory_order_relaxed) != NULL;
}

/* The same for either mark. */
static inline fpa_status_t fpi_check_fresh(const char *name, const struct storage *storage)
{
    if (fpi_has_mark(storage, STALE_FORM)) FPI_TRY(fpi_check_mark(name, storage, STALE_FORM));
    return fpi_has_mark(storage, STALE_VALUES) ? fpi_check_mark(name, storage, STALE_VALUES) : FPA_OK;
}

/* Sets that mark on the storage, with the message of this thread's refused call, unless it is set already. */
void fpi_set_mark(const char *call, fpa_status_t status, struct storage *storage, enum stale_mark mark);

/* *Suspects* are storages that get STALE_VALUES from any refusal whose destination is unknown; api/stale.h lists those.
 * fpi_add_suspect puts a storage on the list, and fpi_set_marks_of_suspects marks all on it. */
void fpi_add_suspect(struct storage *storage);
void fpi_set_marks_of_suspects(const char *call, fpa_status_t status);

/* fpi_lift_mark clears one mark. fpi_lift_marks clears both, and takes the storage off the list of suspects. */
void fpi_lift_mark(struct storage *storage, enum stale_mark mark);
void fpi_lift_marks(struct storage *storage);

#endif
