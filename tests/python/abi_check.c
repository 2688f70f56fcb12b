/* Compiles only if the binding's layouts are those of the published header that CHECKS_XLA or CHECKS_DLPACK names. */
#include <assert.h>
#include <stddef.h>

#define SAME_FIELD(ours, our_field, theirs, their_field)                              \
    static_assert(offsetof(ours, our_field) == offsetof(theirs, their_field) &&       \
                      sizeof((ours){0}.our_field) == sizeof((theirs){0}.their_field), \
                  #their_field)
#define SAME_NUMBER(ours, theirs) static_assert((long)(ours) == (long)(theirs), #theirs)

#ifdef CHECKS_DLPACK
#include "python/binding/dlpack_abi.h"
#include CHECKS_DLPACK
SAME_NUMBER(DLPACK_MAJOR, DLPACK_MAJOR_VERSION);
SAME_NUMBER(DLPACK_CUDA, kDLCUDA);
SAME_FIELD(dlpack_tensor, data, DLTensor, data);
SAME_FIELD(dlpack_tensor, device_type, DLTensor, device.device_type);
SAME_FIELD(dlpack_tensor, device_id, DLTensor, device.device_id);
SAME_FIELD(dlpack_tensor, ndim, DLTensor, ndim);
SAME_FIELD(dlpack_tensor, code, DLTensor, dtype.code);
SAME_FIELD(dlpack_tensor, bits, DLTensor, dtype.bits);
SAME_FIELD(dlpack_tensor, lanes, DLTensor, dtype.lanes);
SAME_FIELD(dlpack_tensor, shape, DLTensor, shape);
SAME_FIELD(dlpack_tensor, strides, DLTensor, strides);
SAME_FIELD(dlpack_tensor, byte_offset, DLTensor, byte_offset);
SAME_FIELD(dlpack_legacy, tensor, DLManagedTensor, dl_tensor);
SAME_FIELD(dlpack_legacy, deleter, DLManagedTensor, deleter);
SAME_FIELD(dlpack_versioned, major, DLManagedTensorVersioned, version.major);
SAME_FIELD(dlpack_versioned, deleter, DLManagedTensorVersioned, deleter);
SAME_FIELD(dlpack_versioned, flags, DLManagedTensorVersioned, flags);
SAME_FIELD(dlpack_versioned, tensor, DLManagedTensorVersioned, dl_tensor);
#endif

/* The handler for the CPU runs in the tests, so this is what only the one for a GPU uses. */
#ifdef CHECKS_XLA
#include "python/binding/xla.h"
#include CHECKS_XLA
SAME_NUMBER(XLA_MAJOR, XLA_FFI_API_MAJOR);
SAME_NUMBER(XLA_CAPTURABLE, XLA_FFI_HANDLER_TRAITS_COMMAND_BUFFER_COMPATIBLE);
SAME_NUMBER(XLA_RESOURCE_EXHAUSTED, XLA_FFI_Error_Code_RESOURCE_EXHAUSTED);
SAME_NUMBER(XLA_INTERNAL, XLA_FFI_Error_Code_INTERNAL);
SAME_NUMBER(sizeof(xla_stream_request), XLA_FFI_Stream_Get_Args_STRUCT_SIZE);
SAME_FIELD(xla_metadata, traits, XLA_FFI_Metadata, traits);
SAME_FIELD(xla_api, get_stream, XLA_FFI_Api, XLA_FFI_Stream_Get);
SAME_FIELD(xla_frame, context, XLA_FFI_CallFrame, ctx);
SAME_FIELD(xla_stream_request, context, XLA_FFI_Stream_Get_Args, ctx);
SAME_FIELD(xla_stream_request, stream, XLA_FFI_Stream_Get_Args, stream);
#endif
