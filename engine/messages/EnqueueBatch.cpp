#include "engine/messages/EnqueueBatch.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Messages.h"
#include "engine/messages/JsonLine.h"
#include "engine/messages/MessageLines.h"
#include "engine/model/ChunkWriter.h"
#include "engine/platform/FileLock.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/StateFolder.h"

#include <utility>

namespace redoweave {
namespace {

namespace fs = std::filesystem;

fs::path batchFile(const fs::path& topologyFile, std::uint64_t id) {
    return stateFolderOf(topologyFile) / (std::to_string(id) + ".batch");
}

void removeBatch(const fs::path& file) {
    std::error_code ignored;
    fs::remove(file, ignored);
}

/// Deletes the batch files of dead senders. A sender holds a lock on its file from before its first write, so an
/// empty file that is new may be one whose sender has yet to lock it.
void clearAbandoned(const fs::path& folder) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        try {
            if (entry.path().extension() == ".batch") {
                std::error_code gone;
                const bool old =
                    entry.last_write_time(gone) < fs::file_time_type::clock::now() - std::chrono::minutes(1);
                if (const File file(entry, File::Mode::Read); (file.size() > 0 || old) && tryLockFile(file)) {
                    removeBatch(entry.path());
                }
            }
        } catch (const Error&) {
            continue; // Its sender has just finished.
        }
    }
}

/// Calls `take` with each line of `input`, which may end in LF, CRLF or CR.
void forEachLine(const ByteSource& input, const std::function<void(std::string_view)>& take) {
    std::string line;
    bool afterReturn = false;
    readAsUtf8(input, [&](std::string_view rest) {
        while (!rest.empty()) {
            const char* end = std::find_if(rest.begin(), rest.end(), [](char c) { return c == '\n' || c == '\r'; });
            const bool endsCrlf = std::exchange(afterReturn, end != rest.end() && *end == '\r') && rest[0] == '\n';
            if (line.append(rest.begin(), end).size() > longestLine) {
                throw Error(notices::lineTooLong(longestLine >> 20U));
            }
            if (end == rest.end()) {
                return;
            }
            if (!endsCrlf) {
                take(line);
            }
            line.clear();
            rest = {end + 1, rest.end()};
        }
    });
    take(line);
}

/// Strips byte-order marks, which concatenated files have inside, trailing blanks, and the Ctrl+Z that ends a DOS file.
std::string_view withoutMarks(std::string_view line) {
    while (line.starts_with("\xef\xbb\xbf")) {
        line.remove_prefix(3);
    }
    return line.substr(0, line.find_last_not_of(" \t\x1a") + 1);
}

} // namespace

EnqueueBatch::EnqueueBatch(const Topology& topology, const std::string& queue, const ByteSource& input,
                           const std::string& source)
    : m_id(randomId() >> 11U), m_path(batchFile(topology.file, m_id)) {
    const NodeSpec* node = topology.nodeOfQueue(queue);
    if (node == nullptr) {
        throw Error(notices::noSuchQueue(queue, joined(namesOf(topology.allQueues()))));
    }
    const QueueSpec spec{queue, node->name, *topology.limitsOf(queue)};
    const MessageDirectories folders(topology, *node);
    ChunkWriter writer({}, [this](const ChunkPtr& chunk) { store(*chunk); });
    writer.begin({});
    std::uint64_t number = 1;
    try {
        forEachLine(input, [&](std::string_view line) {
            if (const std::string_view text = withoutMarks(line); !text.empty()) {
                readMessageLine(text, spec, folders, writer);
            }
            ++number;
        });
        writer.end();
        writer.flush();
    } catch (const Error& error) {
        removeBatch(m_path);
        Notice notice = error.notice();
        notice.element = source + ":" + std::to_string(number);
        throw Error(std::move(notice));
    }
}

EnqueueBatch::~EnqueueBatch() {
    removeBatch(m_path);
}

void EnqueueBatch::store(const Chunk& chunk) {
    if (!m_file) {
        createPrivateFolder(m_path.parent_path());
        clearAbandoned(m_path.parent_path());
        lockFile(m_file.emplace(m_path, File::Mode::Create));
    }
    ByteWriter length;
    length.fixed(chunk.bytes().size());
    for (const std::string_view bytes : {length.view(), chunk.bytes()}) {
        m_file->write(m_file->size(), bytes);
    }
    m_messages += chunk.header().messages;
}

void EnqueueBatch::read(const fs::path& topologyFile, std::uint64_t id, const std::function<void(const Chunk&)>& take) {
    const File file(batchFile(topologyFile, id), File::Mode::Read);
    std::uint64_t offset = 0;
    const auto next = [&](std::uint64_t size) {
        std::string bytes(std::min(size, file.size() - offset), '\0');
        offset += file.read(offset, bytes);
        return bytes;
    };
    for (bool last = false; !last;) {
        const Chunk chunk(next(ByteReader(next(sizeof(std::uint64_t))).fixed()), file.path().string());
        take(chunk);
        last = chunk.header().last;
    }
}

} // namespace redoweave
