/* Built twice, with two values of LINK. The answers of RTLD_NEXT and RTLD_DEFAULT depend on who
 * asks, so they go wrong if a dlsym hook calls the real dlsym instead of jumping to it. */
#include <dlfcn.h>

#ifndef LINK
#define LINK 1
#endif

int chain_link(void);
int chain_ask(void *scope);

int chain_link(void)
{
    return LINK;
}

/* The link that this library finds in scope, or 0 for none. */
int chain_ask(void *scope)
{
    int (*found)(void) = (int (*)(void))dlsym(scope, "chain_link");
    return found ? found() : 0;
}
