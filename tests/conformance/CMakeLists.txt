foreach(name generator judge plan triggers)
  seam_unit_test(${name} SOURCES test_${name}.c LIBRARIES seam_conformance)
endforeach()
