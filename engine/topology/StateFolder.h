#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

/// The paths inside a topology's state folder. Pass elements' stored names. Only entriesOf() touches the disk.
namespace redoweave {

/// The state of `x.toml` lives in `x.state/`.
std::filesystem::path stateFolderOf(const std::filesystem::path& topologyFile);

std::filesystem::path nodeFolderOf(const std::filesystem::path& topologyFile, std::string_view node);

/// Where a capture keeps what it knows of its source.
std::filesystem::path sourceFolderOf(const std::filesystem::path& topologyFile, std::string_view node,
                                     std::string_view capture);

/// The file that holds the messages which a client has yet to dequeue.
std::filesystem::path mailboxOf(const std::filesystem::path& topologyFile, std::string_view node,
                                std::string_view client);

/// The file of an apply's ApplyHistory: its past rules and errors, which a trace reads.
std::filesystem::path applyHistoryFileOf(const std::filesystem::path& topologyFile, std::string_view node,
                                         std::string_view apply);

/// The file with the results and the progress of the verification of an apply's target.
std::filesystem::path verificationFileOf(const std::filesystem::path& topologyFile, std::string_view node,
                                         std::string_view apply);

/// The file of an apply's MoveRecord.
std::filesystem::path moveRecordOf(const std::filesystem::path& topologyFile, std::string_view node,
                                   std::string_view apply);

/// Lists a folder. Empty if the path is not a folder or cannot be read.
std::vector<std::filesystem::path> entriesOf(const std::filesystem::path& folder);

/// Escapes an element's name as one file name. The result has no dot, so it cannot clash with a name with an extension.
std::string fileNameOf(std::string_view name);

} // namespace redoweave
