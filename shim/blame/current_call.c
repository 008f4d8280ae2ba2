#include "blame/current_call.h"

THREAD_LOCAL struct current_call current_call;
