#include "rewriter/sites/lanes.h"

#include "rewriter/sites/lvalue.h"
#include "rewriter/support.h"

#include <ctype.h>

struct lanes lanes_all(CXType vector)
{
    struct lanes lanes = {0};
    size_t count = type_size(vector) / type_size(clang_getElementType(vector));
    for (; count <= MOST_LANES && lanes.count < count; lanes.count++)
        lanes.index[lanes.count] = lanes.count;
    return lanes;
}

static void pick(struct lanes *to, const struct lanes *from, size_t index)
{
    if (to->count < MOST_LANES)
        to->index[to->count++] = index < from->count ? from->index[index] : MOST_LANES;
}

struct lanes lanes_swizzle(struct lanes from, const struct node *swizzle)
{
    struct lanes to = {0};
    const char *name = tree_text(swizzle->last);
    if (is_one_of(name, "lo hi even odd")) {
        size_t half = (from.count + 1) / 2;
        for (size_t i = 0; i < half; i++)
            pick(&to, &from,
                 is_one_of(name, "lo hi") ? i + (*name == 'h' ? half : 0) : 2 * i + (*name == 'o'));
        return to;
    }
    bool numbered = tolower(*name) == 's';
    const char *letters = numbered ? "0123456789abcdef" : strchr("xyzw", *name) ? "xyzw" : "rgba";
    for (name += numbered; *name && strchr(letters, tolower(*name)); name++)
        pick(&to, &from, strchr(letters, tolower(*name)) - letters);
    return to;
}

uint64_t lanes_mask(struct lanes lanes)
{
    uint64_t mask = 0;
    for (size_t i = 0; i < lanes.count; i++)
        mask |= lanes.index[i] < MOST_LANES ? UINT64_C(1) << lanes.index[i] : 0;
    return mask;
}
