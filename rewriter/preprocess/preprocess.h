/* The preprocessor. libclang cannot hand out preprocessed text, and an access inside a macro can only be
 * wrapped once the macro is expanded, so this is done here. It also lets every token keep its line, and
 * lets conditions on the driver's macros be put to the driver (see driver_macros.h). */
#ifndef REWRITER_PREPROCESS_PREPROCESS_H
#define REWRITER_PREPROCESS_PREPROCESS_H

#include "rewriter/preprocess/lexer.h"
#include "rewriter/request.h"

struct tokens preprocess(const struct request *request);

#endif
