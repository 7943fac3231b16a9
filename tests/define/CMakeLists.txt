foreach(name declarations judge running planning separation)
  seam_pytest(define-${name} test_${name}.py)
endforeach()
