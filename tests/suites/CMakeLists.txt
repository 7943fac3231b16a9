# Each back end's quick suite, and the public vectors.

foreach(name openmp opencl cuda-emu)
  if(TARGET impl-${name})
    add_test(NAME quick-${name}
             COMMAND ${SEAM_COMMAND} check --impl ${name} --suite quick --seed 2 --jobs 1)
  endif()
endforeach()

seam_pytest(public-files test_public_files.py)
