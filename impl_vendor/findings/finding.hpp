// These programs confirm docs/findings.md by calling each library directly, without seam.
#pragma once

#include <iostream>
#include <sstream>
#include <string>
#include <vector>

constexpr int skipped = 77;
inline int missing_findings = 0;

template <class T>
std::string text(const T &value) {
    std::ostringstream stream;
    stream << +value;
    return stream.str();
}

template <class T>
std::string text(const std::vector<T> &values) {
    std::string joined;
    for (const T &value : values) joined += (joined.empty() ? "" : " ") + text(value);
    return joined;
}

// A finding holds if the library gives the very wrong answer that the page records.
template <class T>
void confirm(const char *finding, const T &result, const std::string &right,
             const std::string &recorded) {
    const bool holds = text(result) == recorded && recorded != right;
    missing_findings += holds ? 0 : 1;
    std::cout << (holds ? "confirmed " : "NOT CONFIRMED ") << finding << ": expected " << right
              << ", observed " << text(result) << std::endl;
}

inline int complain(const char *problem) {
    std::cerr << problem << '\n';
    return 1;
}

// Another version of the library may well have been mended, which is a skip and not a failure.
inline int exit_status(bool is_recorded_version) {
    if (missing_findings == 0) return 0;
    return is_recorded_version ? 1 : skipped;
}
