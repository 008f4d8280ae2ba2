/* The handlers that functions.def names. Each forwards its call exactly once. */
#ifndef API_HANDLERS_H
#define API_HANDLERS_H

#include "call/explain_error.h"
#include "call/forward.h"
#include "call/predict.h"

/* NOLINTBEGIN(readability-redundant-declaration) */
#define FN(name, scope, handler, ...) void api_##handler(struct call *call);
#include "driver/functions.def"
#undef FN
/* NOLINTEND(readability-redundant-declaration) */

#endif
