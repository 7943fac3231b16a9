seam_pytest(python-bridge test_bridge.py)
seam_pytest(adapters test_adapters.py)
seam_pytest(python-libraries test_python_libraries.py)
