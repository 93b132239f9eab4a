#pragma once

#include "engine/messages/MessageDirectories.h"

namespace redoweave {

/// Reads a file and adds it to the sink's open transaction, one Message for each part. Afterwards the file may change
/// or be deleted. Blocks on file I/O. Throws Error, also if the file changes while it is read.
void sendFile(const MessageDirectories& folders, const std::string& directory, const std::string& name,
              ChangeSink& sink);

/// Reassembles one file from its parts, on the apply's thread. The parts go to a draft, which gets the file's name only
/// when whole and synced, so a crash leaves no partial file under that name. Never overwrites. All calls throw Error.
class FileReceiver {
public:
    /// `receiver` keeps the draft apart from another apply's draft of the same file.
    FileReceiver(const MessageDirectories& folders, const FilePart& file, const std::string& receiver);

    void add(const Message& part); ///< Parts must come in order; their offsets and checksums are verified.
    /// Syncs and names the file after its last part. An equal file that exists already counts as success.
    void finish();

private:
    [[nodiscard]] bool equalsDraft(const File& other);

    DraftFile m_draft;
    std::uint64_t m_written = 0;
    std::uint64_t m_checksum = 0;
};

} // namespace redoweave
