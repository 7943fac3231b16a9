"""Runs PTX text through <seam/ptx.h>, which needs no CUDA toolkit."""

import ctypes

from harness import BUILD

OK, FINDING, UNSUPPORTED = range(3)
HEADER = ".version 8.0\n.target sm_80\n.address_size 64\n"

library = ctypes.CDLL(str(BUILD / "lib" / "seam" / "ptx" / "libseam-ptx.so"))
library.seam_ptx_load.restype = ctypes.c_void_p
library.seam_ptx_take_report.restype = ctypes.c_char_p
library.seam_ptx_keep_reports()


def run(text, threads=1, words=(0, 0, 0, 0)):
    """Launches a block of k(out) on 32-bit words. Returns the status, report and words."""
    source, out, size = text.encode(), (ctypes.c_uint32 * len(words))(*words), ctypes.c_size_t
    module = ctypes.c_void_p(library.seam_ptx_load(source, size(len(source)), b"t.ptx"))
    status = UNSUPPORTED
    if module:
        shape, arguments = ctypes.c_uint32 * 3, ctypes.pointer(ctypes.pointer(ctypes.pointer(out)))
        library.seam_ptx_declare_tensor(out, size(4 * len(words)), 0, b"out")
        grid, block = shape(1, 1, 1), shape(threads, 1, 1)
        status = library.seam_ptx_launch(module, b"k", grid, block, size(0), arguments, size(1))
        status = library.seam_ptx_end_tensors() or status
        library.seam_ptx_unload(module)
    return status, (library.seam_ptx_take_report() or b"").decode(), list(out)
