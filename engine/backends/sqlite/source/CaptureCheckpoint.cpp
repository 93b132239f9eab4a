#include "engine/backends/sqlite/source/CaptureCheckpoint.h"

#include "engine/base/MemberCoding.h"

namespace redoweave::sqlite {
namespace {

constexpr std::uint8_t format = 1;

} // namespace

void members(auto& io, RecentChanges::RowHistory& row) {
    code(io, Fixed{row.identity}, Fixed{row.first}, Fixed{row.previous}, Fixed{row.current}, row.recurs);
}

void members(auto& io, CaptureCheckpoint& state) {
    code(io, state.shadow.pageSize, state.shadow.pageCount, state.shadow.generation, state.shadow.journalSize,
         Fixed{state.position.salt}, state.position.frame, Fixed{state.position.checksum}, Fixed{state.digest});
    if (hasMore(io, state.file.has_value())) {
        FileStatus& file = state.file ? *state.file : state.file.emplace();
        code(io, file.inode, Signed{file.born}, Signed{file.modified}, state.diskAddress, state.recent,
             state.pastStates, state.reusesTagRows);
    }
    if (hasMore(io, state.file.has_value())) {
        code(io, state.recent.updatedColumns);
    }
}

std::string CaptureCheckpoint::encode() const {
    return sealed(format, *this);
}

CaptureCheckpoint CaptureCheckpoint::decode(std::string_view record, std::string_view what) {
    return unsealed<CaptureCheckpoint>(record, format, what);
}

} // namespace redoweave::sqlite
