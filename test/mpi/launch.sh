# shellcheck shell=bash
# Starts ranks on this machine alone, however few cores it has. MPIRUN is the launcher.
# shellcheck source=test/programs/expect.sh
source "$(dirname "${BASH_SOURCE[0]}")/../programs/expect.sh"

# Launchers that start at once would race for one directory.
export TMPDIR=$scratch
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
export OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
export OMPI_MCA_mpi_yield_when_idle=1
# After a rank's exit status other than 0, mpirun would wait a second for nothing.
export OMPI_MCA_odls_base_sigkill_timeout=0
# Open MPI leaks at its end.
export ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}detect_leaks=0

# on RANKS COMMAND...; 0 ranks runs it without MPI. The limit turns a hang into a failure.
on() {
    if (($1 == 0)); then
        "${@:2}"
    else
        timeout --foreground 900 "$MPIRUN" -n "$1" "${@:2}"
    fi
}
