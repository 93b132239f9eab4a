// The part of Connection.h that needs no connection.

#include "engine/api/ChangeValues.h"
#include "engine/backends/postgres/Connection.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/Values.h"
#include "engine/base/Sqlite.h"
#include "engine/model/ValueText.h"

#include <fmt/core.h>
#include <libpq-fe.h>

#include <charconv>
#include <iomanip>

namespace redoweave::postgres {

std::string quotedName(const std::string& schema, const std::string& bare) {
    return sql::quoted(schema.empty() ? "public" : schema) + "." + sql::quoted(bare);
}

std::string literal(std::string_view text) {
    return (std::ostringstream() << std::quoted(text, '\'', '\'')).str();
}

std::string clipped(const std::string& name) {
    std::size_t size = std::min<std::size_t>(name.size(), 63);
    while (size > 0 && size < name.size() && (static_cast<unsigned char>(name[size]) & 0xc0U) == 0x80) {
        --size;
    }
    return name.substr(0, size);
}

std::string byteaOf(std::string_view bytes) {
    return "\\x" + hexOf(bytes);
}

std::string lsnText(Lsn position) {
    return fmt::format("{:X}/{:X}", position >> 32U, position & 0xffffffffU);
}

std::string_view stateOf(const Error& error) {
    const Notice& notice = error.notice();
    const bool refused = notices::serverRefused.matches(notice) || notices::serverBusy.matches(notice);
    return refused ? notice.arguments.at(2) : std::string_view();
}

bool ResultRow::isNull(int column) const {
    return PQgetisnull(m_result.get(), m_row, column) != 0;
}

std::string_view ResultRow::view(int column) const {
    return {PQgetvalue(m_result.get(), m_row, column),
            static_cast<std::size_t>(PQgetlength(m_result.get(), m_row, column))};
}

std::int64_t ResultRow::integer(int column) const {
    std::int64_t number = 0;
    const std::string_view digits = view(column);
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number;
}

Lsn lsnOf(std::string_view text) {
    const char* end = text.data() + text.size();
    Lsn high = 0;
    Lsn low = 0;
    if (const char* slash = std::from_chars(text.data(), end, high, 16).ptr; slash != end) {
        std::from_chars(slash + 1, end, low, 16);
    }
    return high << 32U | low;
}

std::string ResultRow::bytes(int column) const {
    std::string bytes;
    valueOf(TypeKind::Bytes, view(column), bytes);
    return bytes;
}

} // namespace redoweave::postgres
