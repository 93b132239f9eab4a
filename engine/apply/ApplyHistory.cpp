#include "engine/apply/ApplyHistory.h"

#include "engine/base/MemberCoding.h"
#include "engine/platform/File.h"

#include <algorithm>
#include <unordered_set>

namespace redoweave {
namespace {

constexpr std::uint8_t format = 1;
constexpr std::size_t mostEras = 100;
constexpr std::size_t mostDeleted = 1000;

bool isJoined(const Progress& progress) {
    return progress.instantiated && progress.rules && !progress.stream.messages;
}

} // namespace

void members(auto& io, RuleEra& era) {
    code(io, era.after, era.rules);
}

QueuedError queuedErrorOf(const std::string& apply, const ErrorEntry& entry) {
    QueuedError error{apply + ":" + std::to_string(entry.number),
                      apply,
                      entry.stream.origin,
                      entry.scn,
                      entry.conflict.table,
                      entry.conflict.notice};
    error.notice.element = apply;
    return error;
}

ApplyHistory::ApplyHistory(std::filesystem::path file) : m_file(std::move(file)) {
    if (std::error_code ignored; !std::filesystem::exists(m_file, ignored)) {
        return;
    }
    try {
        const std::string record = readFile(m_file);
        ByteReader in = unseal(record, format, m_file.string());
        for (std::uint64_t streams = in.number(); streams > 0; --streams) {
            code(in, m_eras[in.fixed()]);
        }
        for (std::uint64_t count = in.number(); count > 0; --count) {
            m_deleted.push_back({in.number(), {in.fixed()}, in.number(), {{}, decoded<Notice>(in)}});
        }
    } catch (const Error&) {
        m_eras.clear();
        m_deleted.clear();
    }
}

void ApplyHistory::store() const {
    ByteWriter out = beginSealed(format);
    out.number(m_eras.size());
    for (const auto& [stream, eras] : m_eras) {
        out.fixed(stream);
        code(out, eras);
    }
    out.number(m_deleted.size());
    for (const ErrorEntry& error : m_deleted) {
        out.number(error.number);
        out.fixed(error.stream.id);
        code(out, error.scn, error.conflict.notice);
    }
    try {
        if (!m_file.empty()) {
            replaceFile(m_file, seal(std::move(out)));
        }
    } catch (const Error&) {
        return;
    }
}

void ApplyHistory::follow(const ApplyState& state, bool followed) {
    std::unordered_set<StreamId> joined;
    for (const Progress& progress : state.progress) {
        if (isJoined(progress)) {
            joined.insert(progress.stream.id);
        }
    }
    bool news = std::erase_if(m_eras, [&](const auto& stream) { return !joined.contains(stream.first); }) > 0;
    for (const Progress& progress : state.progress) {
        if (!isJoined(progress)) {
            continue;
        }
        const Scn scn = progress.position.scn;
        std::vector<RuleEra>& eras = m_eras[progress.stream.id];
        // A target that was put back from a backup gets all that follows again.
        news = std::erase_if(eras, [&](const RuleEra& era) { return era.after > scn; }) > 0 || news;
        if (eras.empty() || eras.back().rules != progress.rules) {
            eras.push_back({eras.empty() && !followed ? 0 : scn, progress.rules.value_or("")});
            news = true;
        }
        if (eras.size() > mostEras) {
            eras.erase(eras.begin() + 1);
        }
    }
    const auto undone = [&](const ErrorEntry& error) {
        return std::ranges::none_of(state.progress, [&](const Progress& progress) {
            return progress.stream.id == error.stream.id && progress.position.scn >= error.scn;
        });
    };
    if ((!followed && std::erase_if(m_deleted, undone) > 0) || news) {
        store();
    }
}

void ApplyHistory::addDeleted(const std::vector<ErrorEntry>& errors) {
    if (!errors.empty()) {
        m_deleted.insert(m_deleted.end(), errors.begin(), errors.end());
        m_deleted.erase(m_deleted.begin(),
                        m_deleted.end() - static_cast<std::ptrdiff_t>(std::min(m_deleted.size(), mostDeleted)));
        store();
    }
}

void ApplyHistory::complete(StreamProgress& standing, const std::string& apply) const {
    standing.eras = entryOrDefault(m_eras, standing.stream);
    for (const ErrorEntry& error : m_deleted) {
        if (error.stream.id == standing.stream) {
            standing.deleted.push_back(queuedErrorOf(apply, error));
        }
    }
}

} // namespace redoweave
