seam_pytest(python-bridge test_bridge.py)
seam_pytest(adapters test_adapters.py)
