#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace redoweave {

/// The switches of one topology, kept beside the nodes' folders so that losing a node loses none. One thread at a time.
class Switches {
public:
    explicit Switches(const std::filesystem::path& stateFolder);

    [[nodiscard]] bool get(const std::string& element, bool atFirst) const;
    /// Keeps exactly these. They are on disk when it returns.
    void store(std::map<std::string, bool> switches);

private:
    std::filesystem::path m_file;
    std::map<std::string, bool> m_switches;
};

} // namespace redoweave
