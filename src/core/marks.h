/* The marks that refused calls leave on a storage. api/stale.h says when they are set. */
#ifndef FPA_CORE_MARKS_H
#define FPA_CORE_MARKS_H

#include "core/array.h"

/* FPA_ESTALE, with the message of the refusal that left that mark, if the storage has it. */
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

/* Gives it that mark, with the message of this thread's refused call, unless it has it already. */
void fpi_set_mark(const char *call, fpa_status_t status, struct storage *storage, enum stale_mark mark);

/* A storage on the list of suspects gets STALE_VALUES from any refusal that does not tell which memory it concerns. */
void fpi_add_suspect(struct storage *storage);
void fpi_set_marks_of_suspects(const char *call, fpa_status_t status);

/* The second lifts both marks, and takes it off that list. */
void fpi_lift_mark(struct storage *storage, enum stale_mark mark);
void fpi_lift_marks(struct storage *storage);

#endif
