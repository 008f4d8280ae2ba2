#include "base/rank.h"

#include "common/strbuf.h"

#include <stdlib.h>

static int read_number(const char *variable)
{
    const char *value = getenv(variable);
    size_t length = value ? strlen(value) : 0;
    return length && length < 10 && strspn(value, "0123456789") == length ? (int)strtol(value, NULL, 10) : -1;
}

struct rank rank_read(void)
{
    /* Slurm is last: under mpirun inside a job, its variables are those of the job's script. */
    static const char *const variables[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                               {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
                                               {"PMI_RANK", "PMI_SIZE"},
                                               {"PMIX_RANK", "SLURM_NTASKS"},
                                               {"SLURM_PROCID", "SLURM_NTASKS"}};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        struct rank rank = {read_number(variables[i][0]), read_number(variables[i][1])};
        if (rank.number >= 0)
            return (struct rank){rank.number, rank.count > rank.number ? rank.count : 0};
    }
    return (struct rank){-1, 0};
}
