#!/usr/bin/env bash
# mpirun.sh RANKS PROGRAM [WORD...]: starts ranks on this machine, however few cores it has. MPIRUN names another
# launcher, such as "srun" or "mpirun --hostfile hosts", which gets -n RANKS and none of these settings.
set -euo pipefail
read -ra launcher <<<"${MPIRUN:-mpirun}"
if [ -z "${MPIRUN:-}" ]; then
    # For Open MPI 4 and 5; MPICH needs none. Where ranks outnumber the cores, they must yield while they wait.
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    if (($1 >= $(nproc))); then
        export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
    fi
    export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    # Shared memory and loopback, with no search for networks, and without ptrace, which containers forbid.
    export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
    export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_plm=isolated
fi
exec "${launcher[@]}" -n "$@"
