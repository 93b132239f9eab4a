#pragma once

#include "engine/messages/Folders.h"

namespace redoweave {

/// Adds a file to the sink's open transaction, part by part. From then on the queues hold its bytes, and the file
/// itself may change or go. Throws Error.
void sendFile(const Folders& folders, const std::string& directory, const std::string& name, ChangeSink& sink);

/// Writes one file from its parts. It gets its name only when it is whole and synced, and never takes another file's.
class Landing {
public:
    /// `receiver` tells it from another landing of the same file. Throws Error, as do the others.
    Landing(const Folders& folders, const FilePart& file, const std::string& receiver);
    ~Landing();
    Landing(const Landing&) = delete;
    Landing& operator=(const Landing&) = delete;

    void add(const Message& part);
    /// After the last part. An equal file that is there already counts as this one.
    void finish();

private:
    [[nodiscard]] bool link() const;
    [[nodiscard]] bool equalsDraft(const File& other) const;

    FilePlace m_place;
    std::string m_draftName; ///< Empty where the file system can make a file that has none.
    std::optional<File> m_draft;
    std::uint64_t m_written = 0;
    std::uint64_t m_checksum = 0;
};

} // namespace redoweave
