#include "engine/messages/EnqueueBatch.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Messages.h"
#include "engine/messages/JsonLine.h"
#include "engine/messages/MessageLines.h"
#include "engine/model/ChunkWriter.h"
#include "engine/platform/FileLock.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/StateFolder.h"
#include "engine/topology/file/Encoding.h"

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

/// Cuts input into lines, which may end in LF, CRLF or CR.
class LineSplitter {
public:
    explicit LineSplitter(const EnqueueBatch::Input& input) : m_input(input) {}

    /// Valid until the next call. Nothing at the end.
    std::optional<std::string_view> next() {
        ++m_number;
        m_line.clear();
        while (m_at < m_buffer.size() || fill()) {
            if (std::exchange(m_afterReturn, false) && m_buffer[m_at] == '\n') {
                ++m_at;
                continue;
            }
            const auto rest = m_buffer.begin() + static_cast<std::ptrdiff_t>(m_at);
            const auto end = std::find_if(rest, m_buffer.end(), [](char c) { return c == '\n' || c == '\r'; });
            m_line.append(rest, end);
            m_at += static_cast<std::size_t>(end - rest);
            if (m_line.size() > longestLine) {
                throw Error(notices::lineTooLong(longestLine >> 20U));
            }
            if (end != m_buffer.end()) {
                m_afterReturn = m_buffer[m_at++] == '\r';
                return m_line;
            }
        }
        return m_line.empty() ? std::nullopt : std::optional<std::string_view>(m_line);
    }

    [[nodiscard]] std::uint64_t number() const { return m_number; }

private:
    bool readMore() {
        const std::size_t before = m_buffer.size();
        m_buffer.resize(before + (m_ended ? 0 : 1U << 16U));
        m_buffer.resize(before + (m_ended ? 0 : m_input(std::span(m_buffer).subspan(before))));
        m_ended = m_buffer.size() == before;
        return !m_ended;
    }

    bool fill() {
        m_buffer.clear();
        m_at = 0;
        // PowerShell writes UTF-16, which is converted whole.
        if (readMore() && std::exchange(m_first, false) && (m_buffer[0] == '\xff' || m_buffer[0] == '\xfe')) {
            while (readMore()) {
            }
            m_buffer = decodeText(m_buffer);
        }
        return !m_buffer.empty();
    }

    const EnqueueBatch::Input& m_input;
    std::string m_buffer;
    std::size_t m_at = 0;
    std::string m_line;
    std::uint64_t m_number = 0;
    bool m_first = true;
    bool m_ended = false;
    bool m_afterReturn = false;
};

/// Strips byte-order marks, which concatenated files have inside, trailing blanks, and the Ctrl+Z that ends a DOS file.
std::string_view withoutMarks(std::string_view line) {
    while (line.starts_with("\xef\xbb\xbf")) {
        line.remove_prefix(3);
    }
    return line.substr(0, line.find_last_not_of(" \t\x1a") + 1);
}

} // namespace

EnqueueBatch::EnqueueBatch(const Topology& topology, const std::string& queue, const Input& input,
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
    LineSplitter lines(input);
    try {
        while (const std::optional<std::string_view> line = lines.next()) {
            if (const std::string_view text = withoutMarks(*line); !text.empty()) {
                readMessageLine(text, spec, folders, writer);
            }
        }
        writer.end();
        writer.flush();
    } catch (const Error& error) {
        removeBatch(m_path);
        Notice notice = error.notice();
        notice.element = source + ":" + std::to_string(lines.number());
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
        m_file->write(m_size, bytes);
        m_size += bytes.size();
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
