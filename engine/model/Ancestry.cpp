#include "engine/model/Ancestry.h"

namespace redoweave {

std::vector<std::string> Ancestry::formerNamesOf(const std::string& column) const {
    const auto found = formerColumns.find(column);
    return found != formerColumns.end() ? found->second : std::vector<std::string>();
}

void encode(ByteWriter& out, const Ancestry& ancestry) {
    out.texts(ancestry.formerNames);
    out.number(ancestry.formerColumns.size());
    for (const auto& [column, names] : ancestry.formerColumns) {
        out.text(column);
        out.texts(names);
    }
    out.number(ancestry.borrowings.size());
    for (const Borrowing& borrowing : ancestry.borrowings) {
        out.byte(static_cast<std::uint8_t>(borrowing.kind));
        out.text(borrowing.borrower);
        out.texts(borrowing.tables);
        out.texts(borrowing.columns);
        out.byte(borrowing.fromFirstRow ? 1 : 0);
    }
}

void encode(ByteWriter& out, const Ancestries& ancestries) {
    out.number(ancestries.size());
    for (const auto& [name, ancestry] : ancestries) {
        out.text(name);
        encode(out, ancestry);
    }
}

Ancestry decodeAncestry(ByteReader& in) {
    Ancestry ancestry{in.texts()};
    for (std::size_t left = in.count(); left > 0; --left) {
        const std::string column(in.text());
        ancestry.formerColumns[column] = in.texts();
    }
    for (std::size_t left = in.count(); left > 0; --left) {
        ancestry.borrowings.push_back(
            {in.choice(Borrowing::Kind::Index), std::string(in.text()), in.texts(), in.texts(), in.flag()});
        if (const Borrowing& last = ancestry.borrowings.back();
            last.tables.empty() || (last.kind == Borrowing::Kind::Values && last.columns.empty())) {
            ByteReader::fail();
        }
    }
    return ancestry;
}

Ancestries decodeAncestries(ByteReader& in) {
    Ancestries ancestries;
    for (std::size_t left = in.count(); left > 0; --left) {
        const std::string name(in.text());
        ancestries[name] = decodeAncestry(in);
    }
    return ancestries;
}

} // namespace redoweave
