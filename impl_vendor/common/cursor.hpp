// A random-access iterator whose element i is `at(i)`. It stands in for each library's counting and
// transforming iterators, which C++17 lacks and which take far longer to compile.
#pragma once

#include "types.hpp"

#include <iterator>

namespace adapter {

template <class At>
struct Cursor {
    using iterator_category = std::random_access_iterator_tag;
    using difference_type = std::ptrdiff_t;
    using reference = std::invoke_result_t<At, difference_type>;
    using value_type = reference;
    using pointer = void;

    At at;
    difference_type index = 0;

    ADAPTER_ANYWHERE reference operator*() const { return at(index); }
    ADAPTER_ANYWHERE reference operator[](difference_type n) const { return at(index + n); }

    ADAPTER_ANYWHERE Cursor operator+(difference_type n) const { return {at, index + n}; }
    ADAPTER_ANYWHERE Cursor operator-(difference_type n) const { return {at, index - n}; }
    ADAPTER_ANYWHERE difference_type operator-(const Cursor &other) const {
        return index - other.index;
    }
    ADAPTER_ANYWHERE Cursor &operator+=(difference_type n) {
        index += n;
        return *this;
    }
    ADAPTER_ANYWHERE Cursor &operator-=(difference_type n) { return *this += -n; }
    ADAPTER_ANYWHERE Cursor &operator++() { return *this += 1; }
    ADAPTER_ANYWHERE Cursor &operator--() { return *this -= 1; }
    ADAPTER_ANYWHERE Cursor operator++(int) { return {at, index++}; }
    ADAPTER_ANYWHERE Cursor operator--(int) { return {at, index--}; }

    ADAPTER_ANYWHERE bool operator==(const Cursor &other) const { return index == other.index; }
    ADAPTER_ANYWHERE bool operator!=(const Cursor &other) const { return index != other.index; }
    ADAPTER_ANYWHERE bool operator<(const Cursor &other) const { return index < other.index; }
    ADAPTER_ANYWHERE bool operator>(const Cursor &other) const { return index > other.index; }
    ADAPTER_ANYWHERE bool operator<=(const Cursor &other) const { return index <= other.index; }
    ADAPTER_ANYWHERE bool operator>=(const Cursor &other) const { return index >= other.index; }
};

} // namespace adapter
