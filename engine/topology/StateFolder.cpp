#include "engine/topology/StateFolder.h"

#include <fmt/core.h>

namespace redoweave {

std::filesystem::path stateFolderOf(const std::filesystem::path& topologyFile) {
    std::filesystem::path folder = topologyFile;
    return folder.extension() == ".toml" ? folder.replace_extension(".state") : folder += ".state";
}

std::filesystem::path nodeFolderOf(const std::filesystem::path& topologyFile, std::string_view node) {
    return stateFolderOf(topologyFile) / fileNameOf(node);
}

std::filesystem::path sourceFolderOf(const std::filesystem::path& topologyFile, std::string_view node,
                                     std::string_view capture) {
    return nodeFolderOf(topologyFile, node) / (fileNameOf(capture) + ".source");
}

std::filesystem::path mailboxOf(const std::filesystem::path& topologyFile, std::string_view node,
                                std::string_view client) {
    return nodeFolderOf(topologyFile, node) / (fileNameOf(client) + ".mailbox");
}

std::filesystem::path applyHistoryFileOf(const std::filesystem::path& topologyFile, std::string_view node,
                                         std::string_view apply) {
    return nodeFolderOf(topologyFile, node) / (fileNameOf(apply) + ".chronicle");
}

std::filesystem::path verificationFileOf(const std::filesystem::path& topologyFile, std::string_view node,
                                         std::string_view apply) {
    return nodeFolderOf(topologyFile, node) / (fileNameOf(apply) + ".verification");
}

std::filesystem::path moveRecordOf(const std::filesystem::path& topologyFile, std::string_view node,
                                   std::string_view apply) {
    return nodeFolderOf(topologyFile, node) / (fileNameOf(apply) + ".move");
}

std::vector<std::filesystem::path> entriesOf(const std::filesystem::path& folder) {
    std::error_code ignored;
    return {std::filesystem::directory_iterator(folder, ignored), std::filesystem::directory_iterator()};
}

std::string fileNameOf(std::string_view name) {
    std::string escaped;
    for (const char c : name) {
        const auto byte = static_cast<unsigned char>(c);
        escaped += byte < ' ' || c == '/' || c == '.' || c == '%' ? fmt::format("%{:02X}", byte) : std::string(1, c);
    }
    return escaped;
}

} // namespace redoweave
