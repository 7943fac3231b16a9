"""seam/plugin.h and seam/op.h in ctypes. Slots that return text give it as an address."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char_p,
    c_double,
    c_int,
    c_int32,
    c_int64,
    c_size_t,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
    c_void_p,
)

ABI_VERSION = 1
OK, ERROR, OUT_OF_MEMORY, NO_DEVICE, DEVICE_LOST = range(5)
GAVE_UP = 64  # BRIDGE_GAVE_UP in the harness
SIMULATOR, KEEPS_SUBNORMALS = 1, 2
DL_CUDA = 2
CLAIM_NO_FUNCTION, CLAIM_ONLY_FUNCTION, CLAIM_MADE = range(3)
RAISED_PREFIX = "raised "


class Refusal(Exception):
    """A failure that one line explains, with no need of a traceback."""

    def __init__(self, reason: str, status: int = ERROR) -> None:
        super().__init__(reason)
        self.status = status


class DLTensor(Structure):
    _fields_ = [
        ("data", c_void_p),
        ("device_type", c_int),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    ]


class Param(Structure):
    _fields_ = [("name", c_char_p), ("text", c_char_p), ("integer", c_int64), ("real", c_double)]


class Option(Structure):
    _fields_ = [("name", c_char_p), ("value", c_char_p)]


class RawCall(Structure):
    _fields_ = [
        ("op", c_char_p),
        ("inputs", POINTER(DLTensor)),
        ("outputs", POINTER(DLTensor)),
        ("params", POINTER(Param)),
        ("input_count", c_int32),
        ("output_count", c_int32),
        ("param_count", c_int32),
        ("variant", c_uint32),
        ("seed", c_uint64),
        ("scratch", DLTensor),
    ]


class Description(Structure):
    _fields_ = [
        ("device_type", c_int),
        ("device_id", c_int32),
        ("device_name", c_char_p),
        ("driver", c_char_p),
        ("memory_bytes", c_uint64),
        ("traits", c_uint32),
        ("tile_count", c_uint32),
        ("tiles", POINTER(c_int64)),
    ]


class Plugin(Structure):
    _fields_ = [
        ("abi_version", c_uint32),
        ("name", c_char_p),
        ("supports", CFUNCTYPE(c_bool, c_void_p, POINTER(RawCall))),
        ("run", CFUNCTYPE(c_int, c_void_p, POINTER(RawCall))),
        ("version", c_char_p),
        ("open", CFUNCTYPE(c_int, POINTER(Option), c_size_t, POINTER(c_void_p))),
        ("close", CFUNCTYPE(None, c_void_p)),
        ("message", CFUNCTYPE(c_void_p, c_void_p)),
        ("device_name", CFUNCTYPE(c_void_p, c_uint32)),
        ("describe", CFUNCTYPE(None, c_void_p, POINTER(Description))),
        ("allocate", CFUNCTYPE(c_int, c_void_p, c_size_t, POINTER(c_void_p))),
        ("release", CFUNCTYPE(None, c_void_p, c_void_p)),
        ("upload", CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t, c_void_p, c_size_t)),
        ("download", CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p, c_size_t, c_size_t)),
        ("adopt", CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t, POINTER(c_void_p))),
        ("copy", CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p, c_size_t)),
        ("synchronize", CFUNCTYPE(c_int, c_void_p)),
        ("timer_start", CFUNCTYPE(c_int, c_void_p)),
        ("timer_stop", CFUNCTYPE(c_int, c_void_p, POINTER(c_double))),
        ("scratch_size", CFUNCTYPE(c_size_t, c_void_p, POINTER(RawCall))),
        ("variant_name", CFUNCTYPE(c_void_p, c_void_p, c_uint32)),
    ]


REFERENCE = CFUNCTYPE(c_void_p, POINTER(RawCall))
WHERE = CFUNCTYPE(c_bool, POINTER(RawCall))
ACCEPT = CFUNCTYPE(c_void_p, POINTER(RawCall), POINTER(DLTensor))


class Op(Structure):
    _fields_ = [
        ("name", c_char_p),
        ("signature", c_char_p),
        ("types", c_char_p),
        ("params", c_char_p),
        ("values", c_char_p),
        ("empty", c_char_p),
        ("exact", c_char_p),
        ("work", c_char_p),
        ("slack", c_double),
        ("reference", REFERENCE),
        ("where", WHERE),
        ("accept", ACCEPT),
        ("summary", c_char_p),
    ]


DEFINE = CFUNCTYPE(c_void_p, c_char_p, POINTER(c_void_p), POINTER(c_void_p), POINTER(c_size_t))
CLAIM = CFUNCTYPE(c_int, c_char_p)


class Host(Structure):
    """`python_host` of harness/worker/definitions.h."""

    _fields_ = [("define", DEFINE), ("claim", CLAIM)]
