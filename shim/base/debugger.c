#include "base/debugger.h"

#include <signal.h>
#include <stddef.h>

/* The LLVM inside a driver has a handler that steps aside and returns, expecting the trap to come again. */
void debugger_stop(void)
{
    struct sigaction before, after;
    sigaction(SIGTRAP, NULL, &before);
    raise(SIGTRAP);
    sigaction(SIGTRAP, NULL, &after);
    if (after.sa_handler != before.sa_handler)
        raise(SIGTRAP);
}
