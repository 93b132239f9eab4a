#pragma once

#include <filesystem>
#include <thread>

namespace redoweave {

/// The demo: a shop's database under a changing load, and a topology that replicates it through a relay to two targets.
///
/// A thread of its own writes to the shop as any application would, from construction until stopWriting() or
/// destruction. The caller runs the topology. Not thread-safe.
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
