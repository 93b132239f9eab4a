#include "engine/backends/postgres/source/FormerNames.h"

#include "engine/base/Lists.h"
#include "engine/platform/File.h"

namespace redoweave::postgres {
namespace {

constexpr std::uint8_t format = 1;

/// Just enough of a table for rules to know it by.
CatalogTable tableNamed(const std::string& name) {
    const std::size_t dot = name.find('.');
    return {.object = {.name = name,
                       .table = name,
                       .schema = dot == std::string::npos ? "" : name.substr(0, dot),
                       .native = NativeObject()}};
}

} // namespace

FormerNames::FormerNames(const std::filesystem::path& folder, Wants wants)
    : m_file(folder / "names"), m_wants(std::move(wants)) {
    if (!std::filesystem::exists(m_file)) {
        return;
    }
    const std::string record = readFile(m_file);
    for (ByteReader in = unseal(record, format, m_file.string()); !in.atEnd();) {
        const auto oid = static_cast<Oid>(in.number());
        m_names[oid] = in.texts();
    }
}

std::vector<std::string> FormerNames::of(const CatalogTable& table) const {
    std::vector<std::string> names = entryOrDefault(m_names, table.oid);
    std::erase(names, table.name());
    return names;
}

bool FormerNames::wants(const CatalogTable& table) const {
    std::vector<std::string> formers = of(table);
    if (formers.empty()) {
        return m_wants(table);
    }
    CatalogTable renamed = table;
    renamed.object.ancestry.formerNames = std::move(formers);
    return m_wants(renamed);
}

void FormerNames::follow(const CatalogTables& tables) {
    std::map<Oid, std::vector<std::string>> next;
    for (const auto& [oid, table] : tables) {
        std::vector<std::string>& names = next[oid] = of(table);
        // The previous name need not be kept where the table is wanted under both names.
        if (const auto known = m_names.find(oid); known != m_names.end() && !names.empty() &&
                                                  known->second.back() == names.back() && m_wants(table) &&
                                                  m_wants(tableNamed(names.back()))) {
            names.pop_back();
        }
        names.push_back(table.name());
    }
    if (next == m_names) {
        return;
    }
    ByteWriter out = beginSealed(format);
    for (const auto& [oid, names] : next) {
        out.number(oid);
        out.texts(names);
    }
    replaceFile(m_file, seal(std::move(out)));
    m_names = std::move(next);
}

} // namespace redoweave::postgres
