/* Gives plain runtime calls the sticky error of a queue. */
#pragma once

#include <cuda_runtime_api.h>

#define CHECKED(queue, call) ((queue)->error = (queue)->error ? (queue)->error : (int)(call))
