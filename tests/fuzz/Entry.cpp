// What libFuzzer calls. REDOWEAVE_FUZZER names the parser, and its seeds are written to the folder REDOWEAVE_CORPUS.

#include "engine/base/Error.h"
#include "engine/platform/File.h"
#include "tests/fuzz/Fuzzers.h"

#include <algorithm>
#include <cstdlib>
#include <random>

namespace {

using redoweave::test::Fuzzer;

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr) {
        throw std::invalid_argument(std::string(name) + " is not set");
    }
    return value;
}

const Fuzzer& chosen() {
    static const Fuzzer fuzzer = [] {
        for (const Fuzzer& candidate : redoweave::test::fuzzers()) {
            if (candidate.name == variable("REDOWEAVE_FUZZER")) {
                return candidate;
            }
        }
        throw std::invalid_argument("REDOWEAVE_FUZZER names no fuzzer");
    }();
    return fuzzer;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t maxSize);

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    int number = 0;
    for (const std::string& seed : chosen().seeds()) {
        redoweave::replaceFile(variable("REDOWEAVE_CORPUS") + "/seed-" + std::to_string(++number), seed);
    }
    return 0;
}

/// In pages, it changes a few bytes where they are, and prefers a place that is in use.
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t maxSize, unsigned seed) {
    std::minstd_rand random(seed);
    if (!chosen().paged || size == 0 || random() % 32 == 0) {
        return LLVMFuzzerMutate(data, size, maxSize);
    }
    std::size_t start = random() % size;
    for (int attempt = 0; attempt < 8 && data[start] == 0; ++attempt) {
        start = random() % size;
    }
    start -= std::min<std::size_t>(start, random() % 4);
    const std::size_t length = std::min<std::size_t>(size - start, 2U << random() % 5);
    LLVMFuzzerMutate(data + start, length, length);
    return size;
}

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    try {
        chosen().run({data, size});
    } catch (const redoweave::Error&) { // The one right answer to damage.
    }
    return 0;
}
}
// NOLINTEND(readability-identifier-naming)
