#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace redoweave {

/// The state of `x.toml` lives in `x.state/`.
std::filesystem::path stateFolderOf(const std::filesystem::path& topologyFile);

std::filesystem::path nodeFolderOf(const std::filesystem::path& topologyFile, std::string_view node);

/// Where a capture keeps what it knows of its source.
std::filesystem::path sourceFolderOf(const std::filesystem::path& topologyFile, std::string_view node,
                                     std::string_view capture);

/// Where the messages that wait for a client are kept.
std::filesystem::path mailboxOf(const std::filesystem::path& topologyFile, std::string_view node,
                                std::string_view client);

/// Where an apply notes its past, for a trace.
std::filesystem::path chronicleOf(const std::filesystem::path& topologyFile, std::string_view node,
                                  std::string_view apply);

/// Where an apply keeps what the verification of its target has found, and how far it has come.
std::filesystem::path verificationFileOf(const std::filesystem::path& topologyFile, std::string_view node,
                                         std::string_view apply);

/// None where it is no folder, or cannot be read.
std::vector<std::filesystem::path> entriesOf(const std::filesystem::path& folder);

/// An element's name as one file name. It never has a dot, so it cannot clash with a file that has an extension.
std::string fileNameOf(std::string_view name);

} // namespace redoweave
