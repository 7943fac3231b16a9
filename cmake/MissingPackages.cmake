# pip cannot install system packages, so name all that are missing at once, in Debian's words.

set(missing "")
macro(_seam_need package finder)
  cmake_language(CALL ${finder} found_${package} ${ARGN} NO_CACHE)
  if(NOT found_${package})
    list(APPEND missing ${package})
  endif()
endmacro()

_seam_need(pkg-config find_program NAMES pkg-config pkgconf)
_seam_need(patch find_program patch)
_seam_need(libglib2.0-dev find_path glib-2.0/glib.h)
_seam_need(libjansson-dev find_path jansson.h)
_seam_need(libdlpack-dev find_path dlpack/dlpack.h)
_seam_need(libfp16-dev find_path fp16.h)
_seam_need(libboost-context-dev find_library libboost_context.a)
_seam_need(libbenchmark-dev find_path benchmark/benchmark.h)
if(NOT CHART_JS)
  _seam_need(libjs-chart.js find_file chart.min.js PATHS /usr/share/javascript/chart.js)
endif()

if(missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "Building seamtest from source needs system packages. On Debian or Ubuntu:\n"
                      "  sudo apt-get install ${missing}\nA wheel needs none of them.")
endif()
