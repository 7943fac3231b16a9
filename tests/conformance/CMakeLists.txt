foreach(name generator judge plan triggers vectors)
  seam_unit_test(${name} SOURCES test_${name}.c LIBRARIES seam_conformance)
endforeach()
