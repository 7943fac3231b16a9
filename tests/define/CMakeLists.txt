foreach(name declarations judge running planning)
  seam_pytest(define-${name} test_${name}.py)
endforeach()
