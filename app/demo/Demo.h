#pragma once

#include <filesystem>
#include <thread>

namespace redoweave {

/// A shop's database under a changing load, and a topology that takes it through a relay to two targets.
///
/// The shop is written as any application would write it, on a thread of its own, from construction until
/// stopWriting() or destruction. Running the topology is the caller's business.
class Demo {
public:
    /// Creates shop.db and demo.toml in `folder`, and the folder if need be. Throws Error.
    explicit Demo(const std::filesystem::path& folder);

    [[nodiscard]] const std::filesystem::path& topologyFile() const { return m_topologyFile; }

    /// Returns once the last transaction has been committed.
    void stopWriting();

private:
    std::filesystem::path m_topologyFile;
    std::jthread m_writer;
};

} // namespace redoweave
