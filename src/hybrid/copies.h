/* Host copies of storages, on which the CPU stands in. A copy stays for the calls that follow, so each side may hold
 * the newer values. A call *claims* its storages for one side, which brings that side up to date. */
#ifndef FPA_HYBRID_COPIES_H
#define FPA_HYBRID_COPIES_H

#include "core/array.h"

struct use {
    struct storage *storage;
    bool writes;
    bool replaces; /* it writes every element, and reads none */
};

/* A storage may appear more than once. */
struct uses {
    int count;
    struct use *list;
};

/* The claims return FPI_NOT_READY, and claim nothing, while another thread's claim is in the way. */

/* The warm path, which takes no lock: it succeeds only if no storage has a copy. */
bool fpi_claim_quickly(struct uses uses);

fpa_status_t fpi_claim_on_device(struct uses uses);
void fpi_end_device_claims(struct uses uses);

/* Under a claim that can be undone, the device keeps the old values, and no other thread uses what it writes.
 * FPA_ENOMEM means that the host has no room. */
fpa_status_t fpi_claim_on_host(struct uses uses, bool can_be_undone);

enum outcome { UNTOUCHED, WRITTEN, UNDONE };
fpa_status_t fpi_end_host_claims(struct uses uses, enum outcome outcome);

/* Under a host claim: the copy, as a storage that the CPU back end can use. */
struct storage *fpi_twin_of(const struct storage *storage);

/* Notes that the CPU has computed on these, so that their copies stay a while. */
void fpi_keep_copies(struct uses uses);

/* Estimates, in seconds, of bringing the storages to the host and to the device. */
struct moves {
    double down, up;
};
struct moves fpi_time_moves(struct uses uses);

/* Whether a transfer should use the storage's copy. */
bool fpi_is_on_host(const struct storage *storage);

/* The CPU fills only the value of a modulus. Under a host claim, the first notes that it has. The second has the GPU
 * make the other fields of any such storage, under this thread's attempt. */
void fpi_note_bare_moduli(const struct storage *storage);
fpa_status_t fpi_complete_moduli(struct uses uses);

/* For the storage's last holder. */
void fpi_free_copy(const struct storage *storage);

#endif
