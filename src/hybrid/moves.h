/* Moves all of a storage between the device and its twin on the host. Each waits, so any stream may use the result. */
#ifndef FPA_HYBRID_MOVES_H
#define FPA_HYBRID_MOVES_H

#include "core/array.h"

double fpi_move_seconds(size_t bytes);

fpa_status_t fpi_move_down(const struct storage *storage, const struct storage *twin);
fpa_status_t fpi_move_up(const struct storage *storage, const struct storage *twin);

/* Sends only the moduli's values, from which the GPU makes their records. */
fpa_status_t fpi_send_moduli(const struct storage *storage, const struct storage *twin);

#endif
