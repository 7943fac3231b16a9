seam_pytest(new test_new.py)
seam_pytest(toolkits test_toolkits.py)

# A project outside the tree is not built with this tree's sanitizers.
if(NOT SEAM_SANITIZE)
  seam_pytest(package test_package.py)
endif()
