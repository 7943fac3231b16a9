"""Makes a file in which every test was skipped show as skipped in CTest."""

SKIP_RETURN_CODE = 77


def pytest_sessionfinish(session, exitstatus):
    stats = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if exitstatus == 0 and stats.get("skipped") and not stats.get("passed"):
        session.exitstatus = SKIP_RETURN_CODE
