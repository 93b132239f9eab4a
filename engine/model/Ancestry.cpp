#include "engine/model/Ancestry.h"

#include "engine/base/MemberCoding.h"

namespace redoweave {

void members(auto& io, Borrowing& borrowing) {
    code(io, UpTo{borrowing.kind, Borrowing::Kind::Index}, borrowing.borrower, borrowing.tables, borrowing.columns,
         borrowing.fromFirstRow);
    ByteReader::failIf(
        isReader<decltype(io)> &&
        (borrowing.tables.empty() || (borrowing.kind == Borrowing::Kind::Values && borrowing.columns.empty())));
}

void members(auto& io, Ancestry& ancestry) {
    code(io, ancestry.formerNames, ancestry.formerColumns, ancestry.borrowings);
}

void encode(ByteWriter& out, const Ancestry& ancestry) {
    code(out, ancestry);
}

void encode(ByteWriter& out, const Ancestries& ancestries) {
    code(out, ancestries);
}

Ancestry decodeAncestry(ByteReader& in) {
    return decoded<Ancestry>(in);
}

Ancestries decodeAncestries(ByteReader& in) {
    return decoded<Ancestries>(in);
}

} // namespace redoweave
