/* Each kernel of these files has one mistake, unless FIXED is defined. The comment in front of it has the
 * grade and the rule of its findings, and words that they must hold. The lines that they name end in a "!".
 */
#include "arguments.h"

#ifdef FIXED
#define FIX(...) __VA_ARGS__
#define EITHER(wrong, right) right
#else
#define FIX(...)
#define EITHER(wrong, right) wrong
#endif

#define IDS const int id = get_global_id(0), lid = get_local_id(0), group = get_group_id(0)
#define LOCAL CLK_LOCAL_MEM_FENCE
#define GLOBAL CLK_GLOBAL_MEM_FENCE
