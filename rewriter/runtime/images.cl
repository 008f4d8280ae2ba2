/* The checks of passes/images.c. Beside each image there is a word with its object's number, and in place of an
 * address space its traits. Beside each sampler there is a word with its enum clb_sampling. */

#define __CLB_IMAGE(index, traits) (__CLB_SITE(index) | (traits) << CLB_SPACE_SHIFT)
#define __CLB_PAIR(upper, lower) ((clb_u64)(clb_u32)(upper) << 32 | (clb_u32)(lower))

__CLB_NO_INLINE void __clb_record_pixel(__CLB_RESULTS_PARAMETERS, clb_u32 kind, clb_u32 site,
                                        clb_u32 image, clb_u64 first, clb_u64 second, clb_u64 extent __CLB_ITEM_PARAMETERS)
{
    if (kind == CLB_KIND_DENIED && __clb_has_enough(results, slots, kind, site))
        return;
    volatile __global struct clb_record *record = __clb_claim(results, mirror, slots, kind, site);
    if (!record)
        return;
    record->object = (image & CLB_SITE_MASK) | CLB_GLOBAL << CLB_SPACE_SHIFT;
    record->extent = extent;
    record->detail[0] = first;
    record->detail[1] = second;
    record->work_item[0] = __CLB_ITEM(0);
    record->work_item[1] = __CLB_ITEM(1);
    record->work_item[2] = __CLB_ITEM(2);
}

/* Whether the access may go ahead. A dimension that the image lacks has the coordinate 0 and the size 0. */
__CLB_INLINE int __clb_allow_pixel(__private __clb_state *state, clb_u32 site, clb_u32 image, clb_u32 use, clb_u32 x,
                                   clb_u32 width, clb_u32 y, clb_u32 height, clb_u32 z, clb_u32 depth)
{
    int is_inside = (x < width) & (y < height || !y) & (z < depth || !z);
    if (__builtin_expect(is_inside & !(image >> CLB_SPACE_SHIFT & use), 1))
        return 1;
    __clb_record_pixel(__CLB_RESULTS_OF(state), is_inside ? CLB_KIND_DENIED : CLB_KIND_OUTSIDE_IMAGE, site, image,
                       __CLB_PAIR(x, y), __CLB_PAIR(z, depth), __CLB_PAIR(width, height) __CLB_ITEM_ARGUMENTS);
    return is_inside;
}

/* The pixel that holds a floating-point coordinate. The far edge counts as inside where it is the usual end of a range:
 * at 1.0, and for a linear filter. */
__CLB_INLINE int __clb_pixel_at(float coordinate, int size, clb_u32 sampling)
{
    float place = sampling & CLB_NORMALIZED ? coordinate * size : coordinate;
    return place == size && sampling & (CLB_NORMALIZED | CLB_LINEAR) ? size - 1 : convert_int_sat(floor(place));
}

/* The layer that a read of an image array takes, whatever its sampler. */
__CLB_INLINE int __clb_layer_at(float coordinate, int layers)
{
    int layer = convert_int_sat(rint(coordinate));
    return layer < 0 ? 0 : __CLB_LEAST(layer, layers - 1);
}
