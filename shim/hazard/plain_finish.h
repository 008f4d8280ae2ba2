/* A clFinish of an in-order queue that follows no other, with no transfer pending. It locks and writes only
 * its own lane, so threads with a queue each do not slow each other down. */
#ifndef HAZARD_PLAIN_FINISH_H
#define HAZARD_PLAIN_FINISH_H

#include "hazard/order.h"

/* The caller of these holds no lock. False if the wait has to go the long way. */
bool plain_finish_begin(const struct object *object);
/* For a wait that has succeeded. `is_exact` is set if it had begun here, and nothing was enqueued since. */
bool plain_finish_end(const struct object *object, bool *is_exact);

#endif
