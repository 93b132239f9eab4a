#include "engine/topology/file/TomlText.h"

#include "engine/topology/Spelling.h"
#include "engine/topology/file/Toml.h"

#include <fmt/core.h>

namespace redoweave {
namespace {

using Kind = TomlPiece::Kind;
constexpr std::size_t npos = std::string::npos;

TomlPath parentOf(const TomlPath& path) {
    return {path.begin(), path.end() - 1};
}

/// The path from `depth` on, as a dotted key.
std::string dotted(const TomlPath& path, std::size_t depth = 0) {
    std::vector<std::string> keys;
    for (; depth < path.size(); ++depth) {
        if (!path[depth].starts_with('\xff')) {
            keys.push_back(tomlKey(path[depth]));
        }
    }
    return joined(keys, ".");
}

std::string asLines(const TomlText::Entries& entries) {
    std::string lines;
    for (const auto& [key, value] : entries) {
        lines += fmt::format("{} = {}\n", tomlKey(key), value);
    }
    return lines;
}

/// The whitespace and comments between two items of an array, without the comma.
struct ItemSeparator {
    explicit ItemSeparator(std::string_view text) {
        bool inComment = false;
        for (const char c : text) {
            inComment = c == '#' || (inComment && c != '\n');
            if (inComment || c != ',') {
                (c == '\n' || !lead.empty() ? lead : trail) += c;
            }
        }
        trail.resize(trail.find_last_not_of(" \t") + 1);
    }

    std::string trail; ///< On the line of the item before.
    std::string lead;  ///< From that line's newline on.
};

} // namespace

std::string inlineTable(const TomlText::Entries& entries) {
    const auto parts = mapEach(entries, [](const auto& entry) { return tomlKey(entry.first) + " = " + entry.second; });
    return parts.empty() ? "{}" : "{ " + joined(parts) + " }";
}

TomlText::TomlText(std::string text) : m_text(std::move(text)) {
    splice(m_text.size(), m_text.size(), m_text.empty() || m_text.ends_with('\n') ? "" : "\n");
}

const TomlPiece* TomlText::pieceAt(const TomlPath& path) const {
    return firstWhere(m_pieces, [&](const TomlPiece& piece) { return piece.path == path; });
}

TomlText::Pieces TomlText::outermostUnder(const TomlPath& path) const {
    Pieces pieces;
    for (const TomlPiece& piece : m_pieces) {
        if (piece.under(path) && (pieces.empty() || piece.begin >= pieces.back()->end)) {
            pieces.push_back(&piece);
        }
    }
    return pieces;
}

TomlText::Form TomlText::formOf(const TomlPath& path) const {
    if (const TomlPiece* piece = pieceAt(path); piece != nullptr && piece->kind != Kind::Header) {
        const char opener = m_text[piece->value];
        return opener == '[' ? Form::Array : opener == '{' ? Form::Table : Form::Plain;
    }
    if (outermostUnder(path).empty()) {
        return Form::Absent;
    }
    return pieceAt(path / itemKey(0)) != nullptr ? Form::Array : Form::Table;
}

TomlText::Entries TomlText::entriesOf(const TomlPath& path) const {
    Entries entries;
    for (const TomlPiece& piece : m_pieces) {
        if (piece.path.size() > path.size() && piece.under(path) &&
            std::none_of(entries.rbegin(), entries.rend(),
                         [&](const auto& entry) { return entry.first == piece.path[path.size()]; })) {
            entries.emplace_back(piece.path[path.size()],
                                 piece.path.size() == path.size() + 1 ? slice(piece.value, piece.end) : "");
        }
    }
    return entries;
}

std::size_t TomlText::lineStart(std::size_t place) const {
    return place == 0 ? 0 : m_text.rfind('\n', place - 1) + 1;
}

/// Where the comment lines begin that stand right above a piece.
std::size_t TomlText::commentsStart(const TomlPiece& piece) const {
    std::size_t floor = 0; // A line of a long string may begin with # too.
    for (const TomlPiece& other : m_pieces) {
        floor = other.end <= piece.begin ? std::max(floor, other.end) : floor;
    }
    std::size_t start = lineStart(piece.begin);
    while (start > 0 && lineStart(start - 1) >= floor &&
           m_text[m_text.find_first_not_of(" \t", lineStart(start - 1))] == '#') {
        start = lineStart(start - 1);
    }
    return start;
}

std::string TomlText::commentsAt(const TomlPath& path) const {
    const TomlPiece* piece = pieceAt(path);
    if (piece == nullptr || piece->enclosed) {
        return {};
    }
    return slice(commentsStart(*piece), lineStart(piece->begin)) +
           slice(std::min(m_text.find('#', piece->end), lineEnd(*piece)), lineEnd(*piece));
}

void TomlText::splice(std::size_t begin, std::size_t end, const std::string& text) {
    m_text.replace(begin, end - begin, text);
    m_pieces = outlineOf(m_text);
}

/// Inserts an entry next to `neighbour`, with its key written relative to the same table as the neighbour's.
void TomlText::addBeside(const TomlPiece& neighbour, bool after, const TomlPath& path, const std::string& value) {
    const std::string entry = dotted(path, neighbour.keys.front().depth) + " = " + value;
    if (neighbour.enclosed) {
        const std::size_t place = after ? neighbour.end : neighbour.begin;
        splice(place, place, after ? ", " + entry : entry + ", ");
    } else {
        const std::size_t place = after ? lineEnd(neighbour) : commentsStart(neighbour);
        splice(place, place, slice(lineStart(neighbour.begin), neighbour.begin) + entry + "\n");
    }
}

void TomlText::set(const TomlPath& path, const std::string& value) {
    if (const TomlPiece* piece = pieceAt(path); piece != nullptr && piece->kind != Kind::Header) {
        splice(piece->value, piece->end, value);
        return;
    }
    if (formOf(path) != Form::Absent) {
        unset(path);
    }
    const TomlPath table = parentOf(path);
    const auto last = std::find_if(m_pieces.rbegin(), m_pieces.rend(), [&](const TomlPiece& piece) {
        return piece.kind == Kind::Entry && piece.path.size() > table.size() && piece.under(table) &&
               piece.keys.front().depth <= table.size();
    });
    const Entries entry{{path.back(), value}};
    const TomlPiece* holder = pieceAt(table);
    if (last != m_pieces.rend()) {
        addBeside(*last, true, path, value);
    } else if (holder != nullptr && holder->kind == Kind::Header) {
        splice(lineEnd(*holder), lineEnd(*holder), asLines(entry));
    } else if (holder != nullptr) {
        splice(holder->value, holder->end, inlineTable(entry));
    } else if (const Pieces inside = outermostUnder(table); !inside.empty()) {
        const std::size_t place = commentsStart(*inside.front());
        splice(place, place, fmt::format("[{}]\n{}\n", dotted(table), asLines(entry)));
    }
}

void TomlText::erase(const TomlPiece& piece, bool withComments) {
    if (piece.enclosed) {
        const std::size_t before = m_text.find_last_not_of(" \t", piece.begin - 1);
        const std::size_t after = m_text.find_first_not_of(" \t", piece.end);
        if (m_text[after] == ',') {
            splice(piece.begin, m_text.find_first_not_of(" \t", after + 1), "");
        } else {
            splice(m_text[before] == ',' ? before : before + 1, m_text[before] == ',' ? piece.end : after, "");
        }
        return;
    }
    if (const std::size_t rest = m_text.find_first_not_of(" \t", piece.end); !withComments && m_text[rest] == '#') {
        splice(piece.begin, rest, "");
        return;
    }
    std::size_t begin = withComments ? commentsStart(piece) : lineStart(piece.begin);
    const std::size_t end = lineEnd(piece);
    if (begin > 1 && m_text[begin - 2] == '\n' && (end == m_text.size() || m_text[end] == '\n')) {
        --begin; // Of the blank lines on both sides, one is enough.
    }
    splice(begin, end, "");
}

void TomlText::unset(const TomlPath& path) {
    const TomlPath table = parentOf(path);
    for (Pieces pieces = outermostUnder(path); !pieces.empty(); pieces = outermostUnder(path)) {
        const TomlPiece& piece = *pieces.back();
        if (pieceAt(table) != nullptr || outermostUnder(table).size() > 1) {
            erase(piece, false);
        } else if (piece.kind == Kind::Header) { // The header alone defines its parent table.
            splice(piece.begin, piece.end, "[" + dotted(table) + "]");
        } else {
            splice(piece.begin, piece.end, dotted(table, piece.keys.front().depth) + " = {}");
        }
    }
}

void TomlText::rename(const TomlPath& path, const std::string& key) {
    for (auto piece = m_pieces.rbegin(); piece != m_pieces.rend(); ++piece) {
        for (const TomlPiece::Key& written : piece->keys) {
            if (written.depth + 1 == path.size() && piece->under(path)) {
                m_text.replace(written.begin, written.end - written.begin, tomlKey(key));
            }
        }
    }
    m_pieces = outlineOf(m_text);
}

void TomlText::addTable(const TomlPath& path, const Entries& entries, const std::optional<std::string>& previous) {
    const std::string section = fmt::format("[{}]\n{}", dotted(path), asLines(entries));
    const TomlPath group = parentOf(path);
    const Entries siblings = entriesOf(group);
    if (siblings.empty()) {
        if (const TomlPiece* holder = pieceAt(group); holder != nullptr && holder->kind != Kind::Header) {
            set(path, inlineTable(entries));
        } else {
            splice(m_text.size(), m_text.size(), (m_text.ends_with("\n\n") ? "" : "\n") + section);
        }
        return;
    }
    const TomlPath beside = group / previous.value_or(siblings.front().first);
    const Pieces pieces = outermostUnder(beside);
    if (pieces.empty()) {
        return;
    }
    // Use the sibling's first run of pieces: it may have more further on, after another table's.
    const TomlPiece* neighbour = pieces.front();
    const bool headed = neighbour->kind == Kind::Header;
    for (const TomlPiece* piece = neighbour; previous && piece != m_pieces.data() + m_pieces.size() &&
                                             piece->under(beside) && (headed || piece->kind != Kind::Header);
         ++piece) {
        neighbour = piece->begin >= neighbour->end ? piece : neighbour;
    }
    if (!headed) {
        addBeside(*neighbour, previous.has_value(), path, inlineTable(entries));
        return;
    }
    std::size_t place = previous ? lineEnd(*neighbour) : commentsStart(*neighbour);
    // Comments that follow a section's last line and then a blank one belong to that section.
    std::size_t past = place;
    while (previous && past < m_text.size() && m_text[m_text.find_first_not_of(" \t", past)] == '#') {
        past = m_text.find('\n', past) + 1;
    }
    place = past == m_text.size() || m_text[past] == '\n' ? past : place;
    splice(place, place, previous ? "\n" + section : section + "\n");
}

void TomlText::removeTable(const TomlPath& path) {
    for (Pieces pieces = outermostUnder(path); !pieces.empty(); pieces = outermostUnder(path)) {
        erase(*pieces.back(), true);
    }
}

void TomlText::arrange(const TomlPath& path, const std::vector<std::variant<std::size_t, std::string>>& items,
                       bool oneALine) {
    const TomlPiece* array = pieceAt(path);
    if (array == nullptr) {
        arrangeSections(path, items);
        return;
    }
    std::vector<std::string> texts;
    std::vector<ItemSeparator> gaps;
    std::size_t done = array->value + 1;
    while (const TomlPiece* item = pieceAt(path / itemKey(texts.size()))) {
        gaps.emplace_back(slice(done, item->begin));
        texts.push_back(slice(item->begin, item->end));
        done = item->end;
    }
    gaps.emplace_back(slice(done, array->end - 1));
    const bool tall = oneALine || std::ranges::any_of(gaps, [](const ItemSeparator& gap) { return !gap.lead.empty(); });
    const std::string& first = gaps.front().lead;
    const std::string indent = first.empty() || texts.empty() ? "\n  " : first.substr(first.rfind('\n'));

    std::string text = "[" + gaps.front().trail;
    for (const auto& item : items) {
        const std::size_t* old = std::get_if<std::size_t>(&item);
        const std::string& value = old != nullptr ? texts.at(*old) : std::get<std::string>(item);
        if (!tall) {
            text += (&item == items.data() ? "" : ", ") + value;
        } else {
            text += (old != nullptr && !gaps[*old].lead.empty() ? gaps[*old].lead : indent) + value + "," +
                    (old != nullptr ? gaps[*old + 1].trail : "");
        }
    }
    for (std::size_t i = 0; i < texts.size(); ++i) { // Keep a comment that a blank line parts from a removed item.
        const std::size_t blank = gaps[i].lead.rfind("\n\n");
        const bool kept = contains(items, std::variant<std::size_t, std::string>(i));
        text += !kept && blank != npos ? gaps[i].lead.substr(0, blank) : "";
    }
    splice(array->value, array->end, text + (tall && gaps.back().lead.empty() ? "\n" : gaps.back().lead) + "]");
}

/// For an array that is written as [[sections]].
void TomlText::arrangeSections(const TomlPath& path, const std::vector<std::variant<std::size_t, std::string>>& items) {
    std::vector<std::string> sections;
    for (const auto& item : items) {
        if (const std::size_t* old = std::get_if<std::size_t>(&item)) {
            const Pieces pieces = outermostUnder(path / itemKey(*old));
            sections.push_back(pieces.empty() ? "" : slice(commentsStart(*pieces.front()), lineEnd(*pieces.back())));
        } else {
            sections.push_back(fmt::format("[[{}]]\n{}", dotted(path),
                                           asLines(TomlText("t = " + std::get<std::string>(item)).entriesOf({"t"}))));
        }
    }
    if (sections.empty()) {
        set(path, "[]");
        return;
    }
    Pieces pieces = outermostUnder(path);
    for (; pieces.size() > 1; pieces = outermostUnder(path)) {
        erase(*pieces.back(), true);
    }
    if (!pieces.empty()) {
        splice(commentsStart(*pieces.front()), lineEnd(*pieces.front()), joined(sections, "\n"));
    }
}

} // namespace redoweave
