/* Complex arrays across ranks, against the same calls on one process. */
#include <fpc_mpi.h>

#include "complex/numbers.h"
#include "harness/refusal.h"
#include "ranks.h"

enum { COUNT = 23 };

void run_on_ranks(void)
{
    next_case();
    mpc_t *values = new_complex(COUNT, 100, 60);
    draw_ordinary(values, COUNT);
    const struct stretch mine = random_stretch(COUNT);
    fpc_t whole, copy, piece, r, alone;
    upload_complex(whole, values, COUNT);
    CALL(fpc_init3(copy, COUNT, 100, 60));
    CALL(fpc_init3(piece, mine.count, 100, 60));
    CALL(fpc_init(r, 1, 80));
    CALL(fpc_init(alone, 1, 80));

    CALL(fpc_mpi_scatter(piece, rank == 0 ? whole : NULL, 0, WORLD));
    expect_complex(piece, values + mine.first, "a piece");
    CALL(fpc_mpi_gather(rank == 0 ? copy : NULL, piece, 0, WORLD));
    CALL(fpc_mpi_bcast(copy, 0, WORLD));
    expect_complex(copy, values, "a broadcast");
    CALL(fpc_set_nan(copy));
    CALL(fpc_mpi_allgather(copy, piece, WORLD));
    expect_complex(copy, values, "the pieces");
    if (ranks > 1 && rank == 0) CALL(fpc_mpi_send(whole, 1, 7, WORLD));
    if (rank == 1) CALL(fpc_set_nan(copy)), CALL(fpc_mpi_recv(copy, 0, 7, WORLD));
    expect_complex(copy, values, "a message");

    for (int call = 0; call < 3; call++) {
        CALL(call == 0 ? fpc_sum(alone, whole, MPC_RNDUD)
                       : (call == 1 ? fpc_dot : fpc_dotc)(alone, whole, whole, MPC_RNDUD));
        CALL(call == 0 ? fpc_mpi_sum(r, piece, MPC_RNDUD, WORLD)
                       : (call == 1 ? fpc_mpi_dot : fpc_mpi_dotc)(r, piece, piece, MPC_RNDUD, WORLD));
        mpc_t *expected = download_complex(alone);
        expect_complex(r, expected, "a sum");
        free_complex(expected, 1);
    }

    const struct fpc_handle uneven = {{*whole->re}, {*r->im}};
    REFUSED(fpc_mpi_dot(r, rank == 0 ? &uneven : whole, whole, NN, WORLD), rank == 0 ? FPA_ESHAPE : FPA_EINVAL,
            rank == 0 ? "a->im shape" : "rank");
    fpc_clear(whole), fpc_clear(copy), fpc_clear(piece), fpc_clear(r), fpc_clear(alone);
    free_complex(values, COUNT);
}
