/* The handlers through which JAX calls a plan, and the part of XLA's foreign function interface that they use.
 * The layouts are those of xla/ffi/api/c_api.h. They are declared here so that the package builds without JAX;
 * tests/python/abi_check.c holds them against jaxlib's header. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    XLA_MAJOR = 0,
    XLA_MINOR = 1, /* the oldest version that has all of this */
    XLA_METADATA_EXTENSION = 1,
    XLA_CAPTURABLE = 1, /* the trait that lets XLA record a handler in a CUDA graph */
    XLA_INVALID_ARGUMENT = 3,
    XLA_RESOURCE_EXHAUSTED = 8,
    XLA_INTERNAL = 13,
};

typedef struct xla_error xla_error;
typedef struct xla_extension xla_extension;

/* Starts most of the structs. */
typedef struct {
    size_t struct_size;
    xla_extension *extension;
} xla_header;

typedef struct {
    xla_header header;
    int major, minor;
} xla_version;

typedef struct {
    size_t struct_size;
    xla_version version;
    uint32_t traits;
} xla_metadata;

struct xla_extension {
    size_t struct_size;
    int type;
    xla_extension *next;
    xla_metadata *metadata; /* only in XLA_METADATA_EXTENSION */
};

typedef struct {
    xla_header header;
    const char *message;
    int code;
} xla_error_request;

typedef struct {
    xla_header header;
    void *context, *stream;
} xla_stream_request;

typedef struct {
    xla_header header;
    xla_version version;
    const void *internal;
    xla_error *(*create_error)(xla_error_request *);
    void (*unused[3])(void);
    xla_error *(*get_stream)(xla_stream_request *);
} xla_api;

typedef struct {
    xla_header header;
    int type;
    void *data;
} xla_buffer;

typedef struct {
    xla_header header;
    int64_t count;
    int *kinds;
    xla_buffer **buffers;
} xla_buffers;

typedef struct {
    int type;
    size_t count;
    void *data;
} xla_array;

typedef struct {
    xla_header header;
    int64_t count;
    int *kinds;
    void *names;
    xla_array **values;
} xla_attributes;

typedef struct {
    xla_header header;
    const xla_api *api;
    void *context;
    int stage;
    xla_buffers arguments, results;
    xla_attributes attributes;
} xla_frame;

/* The one attribute is the plan. The arguments are its inputs, and the results its outputs and its scratch. */
xla_error *xla_sort_on_host(xla_frame *frame);
xla_error *xla_sort_on_device(xla_frame *frame);
