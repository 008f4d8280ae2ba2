/* The process's place among those that MPI or Slurm has started. */
#ifndef BASE_RANK_H
#define BASE_RANK_H

struct rank {
    int number; /* -1 if it has none */
    int count;  /* 0 if not known */
};

struct rank rank_read(void);

#endif
