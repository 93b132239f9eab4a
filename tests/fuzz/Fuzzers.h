#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace redoweave::test {

/// One of our parsers, with inputs that it accepts.
struct Fuzzer {
    const char* name;
    /// Returns how many LCRs the input held. Anything that it throws but Error is a fault.
    std::size_t (*run)(std::string_view input);
    std::vector<std::string> (*seeds)();
    /// The input is made of pages, which a change of its length would shift.
    bool paged;
};

Fuzzer walFuzzer();
Fuzzer pagesFuzzer();
Fuzzer lcrFuzzer();
Fuzzer lineFuzzer();

inline std::vector<Fuzzer> fuzzers() {
    return {walFuzzer(), pagesFuzzer(), lcrFuzzer(), lineFuzzer()};
}

} // namespace redoweave::test
