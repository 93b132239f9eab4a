#include "engine/model/TableSimilarity.h"

#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"

#include <algorithm>

namespace redoweave {
namespace {

using Words = std::vector<std::string>;

/// In lower case, and cut at underscores, digits and other marks.
Words wordsOf(const SchemaObject& table) {
    Words words(1);
    for (const char c : sql::folded(bareName(table.schema, table.name))) {
        if ((c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) > 0x7f) {
            words.back() += c;
        } else {
            words.emplace_back();
        }
    }
    std::erase(words, "");
    return words;
}

} // namespace

bool resembles(const SchemaObject& table, const SchemaObject& original) {
    const std::vector<std::string> names = columnNamesOf(table);
    const auto shared = std::count_if(original.columns.begin(), original.columns.end(),
                                      [&](const Column& column) { return sql::isAmong(column.name, names); });
    return table.owner.empty() && original.owner.empty() && shared > 0 && 2 * shared >= std::ssize(original.columns);
}

bool isScratchTableOf(const SchemaObject& table, const SchemaObject& original) {
    Words words = wordsOf(table);
    const Words originals = wordsOf(original);
    Words marks{"tmp", "temp"};
    if (const auto start = std::search(words.begin(), words.end(), originals.begin(), originals.end());
        start != words.end()) {
        words.erase(start, start + std::ssize(originals));
        marks.insert(marks.end(), {"temporary", "new", "old", "backup", "bak", "copy"});
    }
    return (std::find_first_of(words.begin(), words.end(), marks.begin(), marks.end()) != words.end() ||
            sql::sameName(table.name, original.name + "2")) &&
           resembles(table, original);
}

} // namespace redoweave
