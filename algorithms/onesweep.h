/* What hybrid uses of onesweep. */
#pragma once

#include "algorithms/block/types.h"

BEGIN_C

extern const sort_variant VARIANT(onesweep);

/* The whole sort in one launch, which does nothing unless `*wanted`, on the device, is set by then. */
void VARIANT(onesweep_if)(device_queue *queue, const gpusort_job *job, const uint32_t *wanted);

END_C
