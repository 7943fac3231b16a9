# cmake -DKERNEL=x.cl -DOUTPUT=x.c -P Embed.cmake writes the C array x_source.
#
# The driver cannot see our files, so each #include "..." is expanded here, once per program, and
# #line keeps the real names and lines in the messages of compilers and checkers.
cmake_minimum_required(VERSION 3.22)

cmake_path(GET KERNEL PARENT_PATH kernels)
cmake_path(GET KERNEL STEM name)

function(expand result path)
  set(${result} "" PARENT_SCOPE)
  cmake_path(NORMAL_PATH path)
  get_property(seen GLOBAL PROPERTY seen)
  if(path IN_LIST seen)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY seen ${path})

  file(READ ${path} rest)
  cmake_path(GET path PARENT_PATH folder)
  cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${kernels} OUTPUT_VARIABLE shown)
  set(shown "\"impl_opencl/kernels/${shown}\"")
  set(text "#line 1 ${shown}\n")
  set(line 1)
  # A #line in a branch that is not taken has no effect, so one follows each branch as well.
  while(rest MATCHES "#include \"([^\"]+)\"|#else|#endif")
    set(directive "${CMAKE_MATCH_0}")
    set(replacement "${directive}\n")
    if(CMAKE_MATCH_1)
      expand(replacement ${folder}/${CMAKE_MATCH_1})
    endif()
    string(FIND "${rest}" "${directive}" at)
    string(SUBSTRING "${rest}" 0 ${at} before)
    string(LENGTH "${before}${directive}" used)
    string(SUBSTRING "${rest}" ${used} -1 rest)
    string(REGEX REPLACE "[^\n]" "" newlines "${before}")
    string(LENGTH "${newlines}" count)
    math(EXPR line "${line} + ${count}")
    string(APPEND text "${before}${replacement}#line ${line} ${shown}\n")
  endwhile()
  set(${result} "${text}${rest}" PARENT_SCOPE)
endfunction()

expand(source ${KERNEL})
string(HEX "${source}" hex)
string(REGEX REPLACE ".." "0x\\0," bytes "${hex}")
file(WRITE ${OUTPUT} "const char ${name}_source[] = {${bytes}0};\n")
