/* Stands in front of CUDA's libraries as a CUPTI that records nothing, and logs the calls that matter to stderr.
 * TAKEN makes it refuse a subscriber, as under a profiler. NO_CODE fails every launch, as on another architecture. */
#include <dlfcn.h>
#include <stdio.h>

enum { MULTIPLE_SUBSCRIBERS = 39, NO_KERNEL_IMAGE = 209 };

/* The callers' arguments go unread. */
#define MOCK(name, status)                  \
    int name(void)                          \
    {                                       \
        fputs("mock: " #name "\n", stderr); \
        return status;                      \
    }

#ifdef TAKEN
MOCK(cuptiSubscribe, MULTIPLE_SUBSCRIBERS)
#else
MOCK(cuptiSubscribe, 0)
#endif
MOCK(cuptiUnsubscribe, 0)
MOCK(cuptiFinalize, 0)
MOCK(cuptiActivityRegisterCallbacks, 0)
MOCK(cuptiActivityEnable, 0)
MOCK(cuptiActivityDisable, 0)
MOCK(cuptiActivityFlushAll, 0)
MOCK(cuptiActivityGetNextRecord, 0)
MOCK(cuptiActivityGetNumDroppedRecords, 0)
#ifdef NO_CODE
MOCK(cudaLaunchKernelExC, NO_KERNEL_IMAGE)
#endif

int cuptiGetResultString(void)
{
    return 0;
}

/* A timed sort lies between two of these. */
int cudaEventRecord(void *event, void *stream)
{
    fputs("mock: cudaEventRecord\n", stderr);
    int (*real)(void *, void *) = dlsym(RTLD_NEXT, "cudaEventRecord");
    return real(event, stream);
}
