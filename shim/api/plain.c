/* Calls that change nothing in the model. */
#include "api/handlers.h"

void api_plain(struct call *call)
{
    predict_call(call, NULL, NULL);
    forward_call(call);
}
