#include "engine/backends/sqlite/source/CaptureCheckpoint.h"

namespace redoweave::sqlite {
namespace {

constexpr std::uint8_t format = 1;

} // namespace

std::string CaptureCheckpoint::encode() const {
    ByteWriter out = beginSealed(format);
    out.number(shadow.pageSize);
    out.number(shadow.pageCount);
    out.number(shadow.generation);
    out.number(shadow.journalSize);
    out.fixed(position.salt);
    out.number(position.frame);
    out.fixed(position.checksum);
    out.fixed(digest);
    if (file) {
        out.number(file->inode);
        out.signedNumber(file->born);
        out.signedNumber(file->modified);
        out.number(diskAddress);
        recent.write(out);
        out.number(pastStates);
        out.byte(reusesTagRows ? 1 : 0);
    }
    return seal(std::move(out));
}

CaptureCheckpoint CaptureCheckpoint::decode(std::string_view record, std::string_view what) {
    ByteReader in = unseal(record, format, what);
    const auto small = [&] { return static_cast<std::uint32_t>(in.number()); };
    CaptureCheckpoint checkpoint{
        {small(), small(), in.number(), in.number()}, {in.fixed(), small(), in.fixed()}, in.fixed()};
    if (!in.atEnd()) {
        checkpoint.file = FileStatus{in.number(), in.signedNumber(), in.signedNumber()};
        checkpoint.diskAddress = in.number();
        checkpoint.recent = RecentChanges(in);
        checkpoint.pastStates = in.number();
        checkpoint.reusesTagRows = in.flag();
    }
    return checkpoint;
}

} // namespace redoweave::sqlite
