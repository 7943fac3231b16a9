"""Makes a file in which every test was skipped show as skipped in CTest."""

SKIP_RETURN_CODE = 77
NOTHING_COLLECTED = 5  # as when a whole file is skipped


def pytest_sessionfinish(session, exitstatus):
    stats = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if exitstatus in (0, NOTHING_COLLECTED) and stats.get("skipped") and not stats.get("passed"):
        session.exitstatus = SKIP_RETURN_CODE
