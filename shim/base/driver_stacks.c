#include "base/driver_stacks.h"

#include "common/lock.h"

#include <pthread.h>
#include <sys/resource.h>

/* 32 KiB for each work-item of PoCL's largest group. Pages that are not used take no memory. The guard is as
 * large, since a frame of that size would step over a small one. */
enum { EXTRA_BYTES = 128 << 20 };

struct sizes {
    size_t stack, guard;
};

bool driver_stacks_may_grow;
static struct lock lock;
static unsigned raisers;
static struct sizes usual; /* while there are any */

static struct sizes get_defaults(void)
{
    struct sizes sizes = {0};
    pthread_attr_t defaults;
    if (pthread_getattr_default_np(&defaults) == 0) {
        pthread_attr_getstacksize(&defaults, &sizes.stack);
        pthread_attr_getguardsize(&defaults, &sizes.guard);
        pthread_attr_destroy(&defaults);
    }
    return sizes;
}

static void set_defaults(struct sizes sizes)
{
    pthread_attr_t defaults;
    if (!sizes.stack || pthread_getattr_default_np(&defaults) != 0)
        return;
    pthread_attr_setstacksize(&defaults, sizes.stack);
    pthread_attr_setguardsize(&defaults, sizes.guard);
    pthread_setattr_default_np(&defaults);
    pthread_attr_destroy(&defaults);
}

/* Under such a limit, the stacks would take addresses that the program needs. */
static bool has_address_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

void driver_stacks_raise(void)
{
    lock_take(&lock);
    if (!raisers++) {
        usual = get_defaults();
        if (usual.stack && !has_address_limit())
            set_defaults((struct sizes){usual.stack + EXTRA_BYTES, EXTRA_BYTES});
    }
    lock_drop(&lock);
}

void driver_stacks_restore(void)
{
    lock_take(&lock);
    if (!--raisers)
        set_defaults(usual);
    lock_drop(&lock);
}

uint64_t driver_stacks_usual_bytes(void)
{
    static atomic_size_t known;
    if (!known) {
        lock_take(&lock);
        size_t bytes = (raisers ? usual : get_defaults()).stack;
        known = bytes ? bytes : SIZE_MAX;
        lock_drop(&lock);
    }
    return known;
}
