/* What is mapped of a piece of storage. The host's writes reach the device at the unmap, which names only a
 * pointer, so the map's region is kept until then. */
#ifndef HAZARD_MAPS_H
#define HAZARD_MAPS_H

#include "hazard/storage.h"

/* For a map that the driver has accepted. Returns the host memory that it may fill. */
struct byte_range maps_note(const struct enqueue *enqueue);

/* For an unmap. Copies out the map, and the storage that it is of. False if the pointer is not known. */
bool maps_take(const struct movement *unmap, struct mapped_part *map, struct storage **storage);

#endif
