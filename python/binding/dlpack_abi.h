/* The layouts of DLPack 1 (github.com/dmlc/dlpack) that the binding reads and writes. They are declared here so that
 * the package builds with no network; tests/python/abi_check.c holds them against the published header. */
#pragma once

#include <stdint.h>

enum { DLPACK_MAJOR = 1, DLPACK_CUDA = 2 };

typedef struct {
    void *data;
    int32_t device_type, device_id;
    int32_t ndim;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape;
    int64_t *strides; /* in items; NULL for a contiguous array */
    uint64_t byte_offset;
} dlpack_tensor;

/* In a capsule named "dltensor". */
typedef struct dlpack_legacy {
    dlpack_tensor tensor;
    void *context;
    void (*deleter)(struct dlpack_legacy *);
} dlpack_legacy;

/* In a capsule named "dltensor_versioned". */
typedef struct dlpack_versioned {
    uint32_t major, minor;
    void *context;
    void (*deleter)(struct dlpack_versioned *);
    uint64_t flags;
    dlpack_tensor tensor;
} dlpack_versioned;
